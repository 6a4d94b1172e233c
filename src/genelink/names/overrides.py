"""Puts a user's own names before the answers of any recognizer and any linker."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache

from genelink.document import Candidate, Evidence, Gene, Span
from genelink.kb.store import GeneTable
from genelink.link import Linker
from genelink.names.own import OwnName, OwnNames
from genelink.recognize import Recognizer
from genelink.text.keys import bag_key
from genelink.text.parsed import ParsedText

_PASSAGE = 2000
"""Characters of text that choose among the species of an own name."""
_TRIMMED = re.compile(r"\w(?:.*\w)?", re.DOTALL)


@dataclass
class OwnNameRecognizer:
    inner: Recognizer
    names: OwnNames
    table: GeneTable

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        found = self.inner.recognize(texts)
        return [self._merge(text, spans) for text, spans in zip(texts, found, strict=True)]

    def _merge(self, parsed: ParsedText, spans: list[Span]) -> list[Span]:
        """An own name displaces what it overlaps, unless it is part of a longer, known name."""
        found = list(self.names.find(parsed))
        ends = [end for _, end, _ in found]
        added = {start: Span(start, end) for start, end, own in found if own.gene_ids}
        merged = []
        for span in spans:
            at, inside = bisect_right(ends, span.start), []
            while at < len(found) and found[at][0] < span.end:
                inside.append(found[at][:2])
                at += 1
            if not inside or self._is_longer_name(parsed.text, span, inside):
                merged.append(span)
                for start, _ in inside:
                    added.pop(start, None)
            else:
                merged += self._leftovers(parsed.text, span, inside)
        return sorted([*merged, *added.values()])

    def _is_longer_name(self, text: str, span: Span, inside: list[tuple[int, int]]) -> bool:
        (start, end), last_end = inside[0], inside[-1][1]
        if start < span.start or last_end > span.end or (start, end) == span[:2]:
            return False
        blocked = not any(
            own and own.gene_ids for own in (self.names.get(text[a:b]) for a, b in inside)
        )
        name = text[span.start : span.end]
        # `CAT protein` is still the blocked CAT, where `CAT 2` is another gene.
        same_terms = bag_key(name) == bag_key(text[start:end])
        return not same_terms and (blocked or self.table.has_name(name))

    def _leftovers(self, text: str, span: Span, inside: list[tuple[int, int]]) -> Iterator[Span]:
        """The other symbols in a span such as `Foo1/TP53`."""
        edges = [span.start, *(edge for pair in inside for edge in pair), span.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            rest = _TRIMMED.search(text, start, max(start, end))
            if rest and len(rest[0]) > 2 and not rest[0].islower() and self.table.has_name(rest[0]):
                yield span._replace(start=rest.start(), end=rest.end())


@dataclass
class OwnNameLinker:
    inner: Linker
    names: OwnNames
    table: GeneTable
    taxa: Set[int] | None

    @property
    def threshold(self) -> float:
        return self.inner.threshold

    def link(
        self, texts: Sequence[ParsedText], spans: Sequence[Sequence[Span]]
    ) -> list[list[list[Gene]]]:
        linked = self.inner.link(texts, spans)
        for text, found, genes in zip(texts, spans, linked, strict=True):
            for index, candidates in self._overrides(text, found):
                genes[index] = [Gene(c.id, c.symbol, c.taxon, c.confidence) for c in candidates]
        return linked

    def explain(self, text: ParsedText, spans: Sequence[Span]) -> list[list[Candidate]]:
        explained = self.inner.explain(text, spans)
        for index, candidates in self._overrides(text, spans):
            explained[index] = candidates
        return explained

    def rank(self, name: str, context: str) -> list[Candidate]:
        own = self.names.get(name.strip())
        return self._candidates(own, context) if own else self.inner.rank(name, context)

    def _overrides(
        self, parsed: ParsedText, spans: Sequence[Span]
    ) -> Iterator[tuple[int, list[Candidate]]]:
        short_forms = self.names.short_forms(parsed) if spans else {}
        candidates = cache(self._candidates)
        for index, span in enumerate(spans):
            name = parsed.text[span.start : span.end]
            if own := self.names.get(name) or short_forms.get(name):
                start = span.start // _PASSAGE * _PASSAGE
                passage = parsed.text[max(start - _PASSAGE // 4, 0) : start + _PASSAGE]
                yield index, candidates(own, passage)

    def _candidates(self, own: OwnName, context: str) -> list[Candidate]:
        """Its genes in the species that the linker prefers for this context."""
        table = self.table
        rows = [row for row in map(table.row, own.gene_ids) if row is not None]
        lead = rows[:1]
        rows = [row for row in rows if self.taxa is None or table.taxa.item(row) in self.taxa]
        taxa = list(dict.fromkeys(map(table.taxa.item, rows)))
        if len(taxa) > 1:
            ranked = self.inner.rank(table.symbol(lead[0]), context)
            taxa = [found.taxon for found in ranked if found.taxon in taxa] or taxa
        return [
            Candidate(
                table.ids.item(row),
                table.symbol(row),
                table.full_name(row),
                taxa[0],
                1.0,
                Evidence(own.name, "own"),
            )
            for row in rows
            if table.taxa.item(row) == taxa[0]
        ]
