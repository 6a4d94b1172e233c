"""A document's mentions, gathered into the names that each get one sense."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from genelink.document import Span
from genelink.link.learned.candidates import CandidateFinder, Lookup
from genelink.link.learned.cues import Cue, CueKind, CueScanner
from genelink.link.learned.groups import Group
from genelink.link.learned.matches import Match
from genelink.text.enumerations import SEPARATOR
from genelink.text.parsed import ParsedText

_SPELLING_NOISE = re.compile(r"[\W_]+")
# What may stand between a species and the name that it qualifies, on either side.
_BEFORE_NAME = re.compile(
    r"[\s)-]{0,3}(?:(?!(?:and|or|in|of|by|with|to|that|the|is|was|were|for)\b)[\w-]+,?\s){0,2}\(?"
)
_AFTER_NAME = re.compile(
    r"[\s()/+-]{0,7}(?:(?:gene|protein|mutant|null|knockout|KO|deficient|transgenic)s?\s){0,2}"
    r"(?:(?:in|from|of)\s(?:the\s)?)?"
)
_AND = re.compile(rf"(?:{SEPARATOR})(?:the\s)?")
_NEAR, _TOUCHING = 40, 3
_SURE_FAMILY = 0.93
_BYSTANDERS = (CueKind.REAGENT, CueKind.HOST)


@dataclass(slots=True)
class Sense:
    """One name in one document, with its long or short form, under one attached species."""

    name: str
    lookup: Lookup
    attached: Cue | None
    """The species that stands directly at its mentions."""
    long_form: str | None = None
    long_lookup: Lookup | None = None
    is_part: bool = False
    """Whether it comes from an enumeration."""
    spans: list[int] = field(default_factory=list)
    """Indexes into the document's spans."""
    places: list[int] = field(default_factory=list)
    """Its position in each of those spans, which matters in an enumeration."""
    qualifier: int | None = None
    """The attached taxon, if nothing stands between it and the name."""
    groups: list[Group] = field(default_factory=list)
    # The stages of ranking fill in the rest.
    group_rows: list[tuple[float, ...]] = field(default_factory=list)
    group_chances: list[float] = field(default_factory=list)
    choice: int = 0
    """Which of the groups the species are ranked for."""
    taxon_chances: dict[int, float] = field(default_factory=dict)
    confidence: float = 0.0

    @property
    def group(self) -> Group:
        return self.groups[self.choice]

    @property
    def taxon(self) -> int:
        return max(self.taxon_chances, key=self.taxon_chances.__getitem__)

    def matches(self, group: Group) -> tuple[Match | None, Match | None]:
        """How the name, and its long form, match a group."""
        long = self.long_lookup.matches.get(group.number) if self.long_lookup else None
        return self.lookup.matches.get(group.number), long

    @property
    def lead_lookup(self) -> Lookup:
        """A long form that is one gene's official name says more than its short form."""
        return (
            self.long_lookup if self.long_lookup and self.long_lookup.is_official else self.lookup
        )

    def row(self, taxon: int) -> int | None:
        """The chosen group's gene in a species: of two duplicates, the one that was named."""
        for match in self.matches(self.group):
            if match and taxon in match.hits:
                return match.hits[taxon].entry.row
        return self.group.members.get(taxon)


class Reading:
    """Everything that the linker knows of one document."""

    def __init__(
        self,
        parsed: ParsedText,
        spans: Sequence[Span],
        finder: CandidateFinder,
        scanner: CueScanner,
    ) -> None:
        self.text = parsed.text
        self.spans = spans
        self.scan = scanner.scan(parsed.text)
        self.cues = [cue for cue in self.scan.cues if cue.kind not in _BYSTANDERS]
        self.first_cues = {cue.taxon: cue for cue in reversed(self.cues)}
        self._cue_starts = [cue.start for cue in self.cues]
        self._sentence_ends = [end for _, end in parsed.sentences]
        self.title_end = self._sentence_ends[0] if self._sentence_ends else 0
        self.senses = self._gather(parsed, finder)
        self.taxon_priors: dict[int, float] = {}
        self.taxon_evidence: dict[int, tuple[float, ...]] = {}

    def cues_around(self, span: Span) -> tuple[Cue | None, set[int]]:
        """The last cue before a span, and the taxa of the cues in its sentence."""
        sentence = bisect_right(self._sentence_ends, span.start)
        start = self._sentence_ends[sentence - 1] if sentence else 0
        first = bisect_left(self._cue_starts, start)
        last = bisect_left(self._cue_starts, self._sentence_ends[sentence], first)
        before = bisect_left(self._cue_starts, span.end, first)
        return self.cues[before - 1] if before else None, {c.taxon for c in self.cues[first:last]}

    def _attached_cue(self, span: Span) -> Cue | None:
        """A species inside the span, or just before or after it."""
        after = bisect_left(self._cue_starts, span.end)
        for cue in self.cues[max(after - 1, 0) : after + 1]:
            if cue.start < span.end:
                gap, start, end = _BEFORE_NAME, min(cue.end, span.start), span.start
            else:
                gap, start, end = _AFTER_NAME, span.end, cue.start
            if cue.is_name and end - start < _NEAR and gap.fullmatch(self.text, start, end):
                return cue
        return None

    def _qualifies(self, cue: Cue, span: Span) -> bool:
        """As in `zebrafish tp53`, and not as in `human and zebrafish tp53`."""
        at = bisect_left(self._cue_starts, cue.start)
        is_listed = at > 0 and _AND.fullmatch(self.text, self.cues[at - 1].end, cue.start)
        return cue.start < span.end and span.start - cue.end < _TOUCHING and not is_listed

    def _definitions(self, parsed: ParsedText) -> tuple[dict[str, str], dict[str, str]]:
        """Long forms by the spelling of their short forms, and the reverse for gene names."""
        ending_at = {span.end: span for span in self.spans}
        long_forms: dict[str, str] = {}
        short_forms: dict[str, str] = {}
        for short, (start, end), _ in parsed.abbreviations:
            short_form = self.text[slice(*short)]
            span = ending_at.get(end)
            long_form = self.text[span.start if span else start : end]
            long_forms.setdefault(_spelling(short_form), long_form)
            if span and short[1] in ending_at:
                short_forms.setdefault(_spelling(long_form), short_form)
        return long_forms, short_forms

    def _local_taxa(self, uses: list[tuple[Span, Cue | None]]) -> list[int | None]:
        """The species at each use of a name, or else in its sentence, if the uses differ."""
        taxa: list[int | None] = []
        for span, cue in uses:
            near = {cue.taxon} if cue else self.cues_around(span)[1]
            taxa.append(next(iter(near)) if len(near) == 1 else None)
        stated = [taxon for taxon in taxa if taxon is not None]
        if len(set(stated)) < 2:
            return [stated[0] if stated else None] * len(uses)
        return taxa

    def _gather(self, parsed: ParsedText, finder: CandidateFinder) -> list[Sense]:
        long_forms, short_forms = self._definitions(parsed)
        found: dict[str, list[tuple[int, int, str, bool, Cue | None]]] = {}
        for index, span in enumerate(self.spans):
            if not may_be_gene(span):
                continue
            whole = self.text[span.start : span.end]
            parts = finder.lookups[whole].parts
            cue = self._attached_cue(span)
            for place, name in enumerate(parts or [short_forms.get(_spelling(whole), whole)]):
                found.setdefault(_spelling(name), []).append((index, place, name, bool(parts), cue))
        senses: list[Sense] = []
        for spelling, uses in found.items():
            # A name keeps one sense unless the text itself gives it to two species.
            cues = {cue.taxon: cue for *_, cue in uses if cue}
            by_taxon: dict[int | None, Sense] = {}
            taxa = self._local_taxa([(self.spans[index], cue) for index, *_, cue in uses])
            for (index, place, name, is_part, cue), taxon in zip(uses, taxa, strict=True):
                if taxon not in by_taxon:
                    attached = None if taxon is None else cues.get(taxon)
                    sense = Sense(name, finder.lookups[name], attached, is_part=is_part)
                    _define(sense, long_forms.get(spelling), finder)
                    by_taxon[taxon] = sense
                by_taxon[taxon].spans.append(index)
                by_taxon[taxon].places.append(place)
                if cue and self._qualifies(cue, self.spans[index]):
                    by_taxon[taxon].qualifier = cue.taxon
            senses += by_taxon.values()
        return [sense for sense in senses if sense.groups]


def may_be_gene(span: Span) -> bool:
    return span.family_share < _SURE_FAMILY


def _spelling(name: str) -> str:
    """Letter case is kept, since `SOX9` and `Sox9` may be two species' genes."""
    letters = _SPELLING_NOISE.sub("", name)
    return letters.lower() if len(letters) > 7 else letters


def _define(sense: Sense, long_form: str | None, finder: CandidateFinder) -> None:
    matches = sense.lookup.matches
    if long_form:
        sense.long_form, sense.long_lookup = long_form, finder.lookups[long_form]
        matches = {**matches, **sense.long_lookup.matches}
        if sense.long_lookup.is_official:
            matches = {number: matches[number] for number in sense.long_lookup.close_groups}
    sense.groups = [match.group for match in matches.values()]
