"""Carries names across a long text, which the network reads a passage at a time."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict

from genelink.document import Span
from genelink.text.parsed import ParsedText
from genelink.text.tokens import WORD

_LEAST_SHARE = 0.5


def drop_other_senses(parsed: ParsedText, spans: list[Span]) -> list[Span]:
    """After `allergic rhinitis (AR)`, where the network saw no gene, no AR is one."""
    firm_ends = [span.end for span in spans if not span.tentative]
    is_gene: dict[str, bool] = defaultdict(bool)
    for short, long, _ in parsed.abbreviations:
        start, end = min(*short, *long), max(*short, *long)
        has_span = bisect_left(firm_ends, start + 1) < bisect_left(firm_ends, end + 1)
        is_gene[parsed.text[slice(*short)]] |= has_span
    return [span for span in spans if is_gene.get(parsed.text[span.start : span.end], True)]


def spread_names(text: str, spans: list[Span]) -> list[Span]:
    """Mark every use of a symbol, if the network marked most of them."""
    marked: dict[str, list[Span]] = defaultdict(list)
    for span in spans:
        name = text[span.start : span.end]
        if not span.tentative and len(name) > 1 and not (name.isalpha() and name[1:].islower()):
            marked[name].append(span)
    ends = [span.end for span in spans]
    missed: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for word in WORD.finditer(text):
        if word[0] in marked:
            next_span = bisect_left(ends, word.start() + 1)
            if next_span == len(spans) or spans[next_span].start >= word.end():
                missed[word[0]].append(word.span())
    added = [
        marked[name][0]._replace(start=start, end=end)
        for name, places in missed.items()
        if len(marked[name]) >= _LEAST_SHARE * (len(marked[name]) + len(places))
        for start, end in places
    ]
    return sorted(spans + added)
