"""A document's mentions, gathered into the names that each get one sense."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from genelink.document import Span
from genelink.link.learned.candidates import CandidateFinder, Lookup
from genelink.link.learned.cue_words import SPECIES_WORDS
from genelink.link.learned.cues import Scan
from genelink.link.learned.definitions import Definition, Definitions, spelling
from genelink.link.learned.groups import Group
from genelink.link.learned.matches import Match
from genelink.link.learned.rows import Row
from genelink.link.learned.species_words import OTHER_TAXON, Cue, CueKind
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
_NO_TAXA: frozenset[int] = frozenset()
_NO_EVIDENCE = np.zeros((0, 0))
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
    groups: Sequence[Group] = ()
    # The stages of ranking fill in the rest.
    group_rows: Sequence[Row] = ()
    group_chances: Sequence[float] = ()
    choice: int = 0
    """Which of the groups the species are ranked for."""
    taxon_chances: dict[int, float] = field(default_factory=dict)
    taxon: int = OTHER_TAXON
    confidence: float = 0.0

    @property
    def group(self) -> Group:
        return self.groups[self.choice]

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
            if hit := match and match.hit(taxon):
                return hit.row
        return self.group.row(taxon)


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
        self, parsed: ParsedText, spans: Sequence[Span], finder: CandidateFinder, scan: Scan
    ) -> None:
        self.parsed, self.text, self.spans, self.scan = parsed, parsed.text, spans, scan
        self.cues = [cue for cue in scan.cues if cue.kind not in _BYSTANDERS]
        self.first_cues = {cue.taxon: cue for cue in reversed(self.cues)}
        self.title_end = parsed.sentences[0][1] if parsed.sentences else 0
        self._cue_starts = [cue.start for cue in self.cues]
        self.taxon_before: list[int | None] = [None] * len(spans)
        """For each span, that of the last cue before it."""
        self.taxa_in_sentence: list[Set[int]] = [_NO_TAXA] * len(spans)
        if self.cues:
            self._place_cues()
        self.senses = self._gather(finder)
        self.evidence_rows: dict[int, int] = {}
        """The taxa that may be meant, each with its row of the evidence."""
        self.evidence = _NO_EVIDENCE
        self.taxon_priors: dict[int, float] = {}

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

    def _place_cues(self) -> None:
        ends = [end for _, end in self.parsed.sentences]
        by_sentence: dict[int, set[int]] = {}
        for cue in self.cues:
            by_sentence.setdefault(bisect_right(ends, cue.start), set()).add(cue.taxon)
        for index, span in enumerate(self.spans):
            if before := bisect_left(self._cue_starts, span.end):
                self.taxon_before[index] = self.cues[before - 1].taxon
            self.taxa_in_sentence[index] = by_sentence.get(bisect_right(ends, span.start), _NO_TAXA)

    def _attached_cues(self, span: Span) -> list[tuple[Cue, bool]]:
        """The species inside the span or beside it, and whether each directly qualifies it.

        In `human and zebrafish tp53`, both do.
        """
        after = bisect_left(self._cue_starts, span.end)
        first = max(after - 1, 0)
        for at, cue in enumerate(self.cues[first : after + 1], first):
            if cue.end <= span.start - _NEAR or cue.start >= span.end + _NEAR or not cue.is_name:
                continue
            if cue.start < span.end:
                gap, start, end = _BEFORE_NAME, min(cue.end, span.start), span.start
            else:
                gap, start, end = _AFTER_NAME, span.end, cue.start
            if not gap.fullmatch(self.text, start, end):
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

    def _local_taxa(self, uses: list[_Use]) -> list[int | None]:
        """The species at each use of a name, or else in its sentence, if the uses differ."""
        taxa: list[int | None] = []
        for use in uses:
            near = {use.cue.taxon} if use.cue else self.taxa_in_sentence[use.span]
            taxa.append(min(near) if len(near) == 1 else None)
        stated = {*taxa} - {None}
        return taxa if len(stated) > 1 else [stated.pop() if stated else None] * len(uses)

    def _gather(self, finder: CandidateFinder) -> list[Sense]:
        definitions = Definitions(self.parsed, self.spans)
        found: dict[tuple[str, Definition | None], list[_Use]] = {}
        for index, span in enumerate(self.spans):
            if not may_be_gene(span):
                continue
            whole = self.text[span.start : span.end]
            parts = finder.look_up(whole).parts
            cues: Sequence[tuple[Cue | None, bool]] = self._attached_cues(span) if self.cues else ()
            for place, name in enumerate(parts or (whole,)):
                key = spelling(name)
                if definition := definitions.of(key, span.start):
                    name, key = definition.short_form, ""  # The definition tells it apart.
                uses = found.setdefault((key, definition), [])
                for cue, is_qualified in cues or ((None, False),):
                    uses.append(_Use(index, place, name, bool(parts), cue, is_qualified))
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
        taxa = self._local_taxa(uses) if self.cues else [None] * len(uses)
        for (index, place, name, is_part, _, is_qualified), taxon in zip(uses, taxa, strict=True):
            if (sense := senses.get(taxon)) is None:
                cue = None if taxon is None else attached.get(taxon)
                sense = senses[taxon] = Sense(name, finder.look_up(name), cue, is_part=is_part)
                _define(sense, definition, finder)
            sense.spans.append(index)
            sense.places.append(place)
            if is_qualified:
                sense.qualifier = taxon
        return senses.values()


def may_be_gene(span: Span) -> bool:
    return span.family_share < _SURE_FAMILY


def _define(sense: Sense, definition: Definition | None, finder: CandidateFinder) -> None:
    matches = sense.lookup.matches
    if definition:
        long = sense.long_lookup = finder.look_up(definition.long_form)
        sense.long_form, sense.long_form_is_name = definition.long_form, definition.is_name
        # What is short for something other than a gene is no gene, unless the long form matches.
        matches = {**matches, **long.matches} if definition.is_name else long.matches
        if long.is_specific:
            matches = {number: matches[number] for number in long.close_groups}
    sense.groups = [match.group for match in matches.values()]
