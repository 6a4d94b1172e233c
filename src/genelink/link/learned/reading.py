"""A document's mentions, gathered into the names that each get one sense."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from genelink.document import Span
from genelink.link.learned.candidates import CandidateFinder, Lookup
from genelink.link.learned.cue_words import SPECIES_WORDS
from genelink.link.learned.cues import OTHER_TAXON, Cue, CueKind, CueScanner
from genelink.link.learned.definitions import Definition, Definitions, spelling
from genelink.link.learned.groups import Group
from genelink.link.learned.matches import Match
from genelink.text.enumerations import SEPARATOR
from genelink.text.parsed import ParsedText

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
_MOST_LISTED = 4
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
    long_form_is_name: bool = False
    """Whether the recognizer took the long form for a gene's or a family's."""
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
        """A long form that names just one gene says more than its short form."""
        return (
            self.long_lookup if self.long_lookup and self.long_lookup.is_specific else self.lookup
        )

    def row(self, taxon: int) -> int | None:
        """The chosen group's gene in a species: of two duplicates, the one that was named."""
        for match in self.matches(self.group):
            if match and taxon in match.hits:
                return match.hits[taxon].entry.row
        return self.group.members.get(taxon)


class _Use(NamedTuple):
    span: int
    place: int
    name: str
    is_part: bool
    cue: Cue | None
    is_qualified: bool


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

    @property
    def sole_taxon(self) -> int | None:
        """The species of a text that plainly names one, and gives no sign of any other."""
        if len(self.first_cues) != 1:
            return None
        (cue,) = self.first_cues.values()
        # Most other species that texts name are pathogens, whose genes are not the subject.
        is_subject = (
            cue.taxon != OTHER_TAXON or self.text[cue.start : cue.end].lower() in SPECIES_WORDS
        )
        return cue.taxon if is_subject else None

    def cues_around(self, span: Span) -> tuple[Cue | None, set[int]]:
        """The last cue before a span, and the taxa of the cues in its sentence."""
        sentence = bisect_right(self._sentence_ends, span.start)
        start = self._sentence_ends[sentence - 1] if sentence else 0
        first = bisect_left(self._cue_starts, start)
        last = bisect_left(self._cue_starts, self._sentence_ends[sentence], first)
        before = bisect_left(self._cue_starts, span.end, first)
        return self.cues[before - 1] if before else None, {c.taxon for c in self.cues[first:last]}

    def _attached_cues(self, span: Span) -> list[tuple[Cue, bool]]:
        """The species inside the span or beside it, and whether each directly qualifies it.

        In `human and zebrafish tp53`, both do.
        """
        after = bisect_left(self._cue_starts, span.end)
        first = max(after - 1, 0)
        for at, cue in enumerate(self.cues[first : after + 1], first):
            if cue.start < span.end:
                gap, start, end = _BEFORE_NAME, min(cue.end, span.start), span.start
            else:
                gap, start, end = _AFTER_NAME, span.end, cue.start
            if not (cue.is_name and end - start < _NEAR and gap.fullmatch(self.text, start, end)):
                continue
            if gap is _AFTER_NAME or end - start >= _TOUCHING:
                return [(cue, False)]
            listed = [cue]
            for earlier in reversed(self.cues[max(at - _MOST_LISTED, 0) : at]):
                if not (
                    earlier.is_name and _AND.fullmatch(self.text, earlier.end, listed[0].start)
                ):
                    break
                listed.insert(0, earlier)
            return [(each, True) for each in listed]
        return []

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
        definitions = Definitions(parsed, self.spans)
        found: dict[tuple[str, Definition | None], list[_Use]] = {}
        for index, span in enumerate(self.spans):
            if not may_be_gene(span):
                continue
            whole = self.text[span.start : span.end]
            parts = finder.lookups[whole].parts
            cues: Sequence[tuple[Cue | None, bool]] = self._attached_cues(span) or [(None, False)]
            for place, name in enumerate(parts or [whole]):
                definition = definitions.of(name, span.start)
                name = definition.short_form if definition else name
                uses = found.setdefault((spelling(name), definition), [])
                uses += [_Use(index, place, name, bool(parts), *cue) for cue in cues]
        senses: list[Sense] = []
        for (_, definition), uses in found.items():
            senses += self._senses(uses, definition, finder)
        return [sense for sense in senses if sense.groups]

    def _senses(
        self, uses: list[_Use], definition: Definition | None, finder: CandidateFinder
    ) -> Iterable[Sense]:
        """A name keeps one sense unless the text itself gives it to several species."""
        attached = {use.cue.taxon: use.cue for use in uses if use.cue}
        senses: dict[int | None, Sense] = {}
        taxa = self._local_taxa([(self.spans[use.span], use.cue) for use in uses])
        for use, taxon in zip(uses, taxa, strict=True):
            if taxon not in senses:
                cue = None if taxon is None else attached.get(taxon)
                senses[taxon] = Sense(use.name, finder.lookups[use.name], cue, is_part=use.is_part)
                _define(senses[taxon], definition, finder)
            senses[taxon].spans.append(use.span)
            senses[taxon].places.append(use.place)
            if use.is_qualified:
                senses[taxon].qualifier = taxon
        return senses.values()


def may_be_gene(span: Span) -> bool:
    return span.family_share < _SURE_FAMILY


def _define(sense: Sense, definition: Definition | None, finder: CandidateFinder) -> None:
    matches = sense.lookup.matches
    if definition:
        long = sense.long_lookup = finder.lookups[definition.long_form]
        sense.long_form, sense.long_form_is_name = definition.long_form, definition.is_name
        # What is short for something other than a gene is no gene, unless the long form matches.
        matches = {**matches, **long.matches} if definition.is_name else long.matches
        if long.is_specific:
            matches = {number: matches[number] for number in long.close_groups}
    sense.groups = [match.group for match in matches.values()]
