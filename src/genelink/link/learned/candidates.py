"""The ortholog groups that a name may mean, and how well it matches each, whatever the text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from genelink.cache import TextCache
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, KeyFlag, NameEntry, NameKind
from genelink.link.learned.groups import Group, Groups
from genelink.link.learned.usage import NO_GENE, Usage
from genelink.link.learned.variants import Rewrite, prefix_taxon, variants
from genelink.text.enumerations import expand_enumeration
from genelink.text.keys import bag_key, name_key, name_terms

MAX_NAME_LENGTH = 200
_MAX_GROUPS = 10
_SEARCH_LIMIT = 12
_NOT_LETTER = re.compile(r"[\W_]+")
_SYMBOL, _FULL_NAME = NameKind.SYMBOL.value, NameKind.FULL_NAME.value


class Level(IntEnum):
    """How closely a name matches, from least to most."""

    NONE = 0
    APPROXIMATE = 1
    FAMILY_MEMBER = 2
    LEARNED = 3
    LOOSE_VARIANT = 4
    WORD_BAG = 5
    VARIANT = 6
    KEY = 7


class Hit(NamedTuple):
    """One gene's best match. Tuples compare from worst to best."""

    level: int
    overlap: float
    is_symbol: bool
    same_case: bool
    rewrite: int
    entry: NameEntry


class MatchFeatures(NamedTuple):
    level: int = 0
    rewrite: int = -1
    overlap: float = 0.0
    name_covered: float = 0.0
    numbers_differ: bool = False
    same_case: bool = False
    official_symbol: bool = False
    official_name: bool = False
    synonym: bool = False
    former: bool = False
    literature: bool = False
    human_level: int = 0
    taxa_matched: int = 0
    in_family: bool = False
    labelled_uses: int = 0
    labelled_share: float = 0.0
    mined_uses: int = 0
    mined_share: float = 0.0
    level_behind: int = 9
    overlap_behind: float = 1.0
    fame_behind: float = 0.0


class NameFeatures(NamedTuple):
    length: int
    words: int
    letter_case: int
    has_digit: bool
    plural: bool
    is_family: bool
    is_cell_line: bool
    best_level: int
    rivals: int
    labelled_total: int
    labelled_family_share: float
    mined_total: int


@dataclass(slots=True)
class Match:
    """How a name matches one ortholog group."""

    group: Group
    hits: dict[int, Hit] = field(default_factory=dict)
    """By taxon."""
    uses: dict[int, tuple[int, int]] = field(default_factory=dict)
    """Labelled and unlabelled documents in which the name meant this group, by taxon."""
    in_family: bool = False
    features: MatchFeatures = MatchFeatures()

    @property
    def best(self) -> Hit:
        return max(self.hits.values())


class Lookup(NamedTuple):
    matches: dict[int, Match]
    """By group number, the likeliest first."""
    features: NameFeatures
    terms: frozenset[str]
    prefix_taxon: int | None
    close_groups: tuple[int, ...]
    """The groups that match by more than similarity."""
    listed_in: tuple[int, ...]
    """The taxa that have a gene of this name."""
    cased_as_in: tuple[int, ...]
    """The taxa that have it as an official symbol, in this very letter case."""
    parts: list[str]
    """The names that it lists, if it is an enumeration."""


def letter_case(name: str) -> int:
    """Species write symbols differently: 0 for sox9, 1 for Sox9, 2 for SOX9, 3 for the rest."""
    return 0 if name.islower() else 2 if name.isupper() else 1 if name[1:].islower() else 3


class CandidateFinder:
    def __init__(self, table: GeneTable, usage: Usage) -> None:
        self._table = table
        self._usage = usage
        self.groups = Groups(table, usage)
        self.lookups = TextCache(self._look_up, size=20_000, max_length=MAX_NAME_LENGTH)

    def is_known(self, name: str) -> bool:
        """Whether a name, as it stands or trimmed, is a gene's."""
        return any(
            self._table.exact(name_key(spelling)) or self._table.by_bag(bag_key(spelling))
            for spelling, rewrite in variants(name).items()
            if rewrite < Rewrite.PLURAL
        )

    def _look_up(self, name: str) -> Lookup:
        name = " ".join(name.split()) if len(name) <= MAX_NAME_LENGTH else ""
        key, terms = name_key(name), name_terms(name)
        matches: dict[int, Match] = {}
        spellings = variants(name)
        for spelling, rewrite in spellings.items():
            level = (
                Level.KEY
                if rewrite == Rewrite.NONE
                else Level.VARIANT
                if rewrite < Rewrite.PLURAL
                else Level.LOOSE_VARIANT
            )
            entries = self._table.exact(name_key(spelling))
            self._add(matches, entries, level, spelling, rewrite)
            if rewrite in (
                Rewrite.NONE,
                Rewrite.TRIMMED,
                Rewrite.PARENTHESIS,
                Rewrite.FIRST_MEMBER,
            ):
                by_bag = [e for e in self._table.by_bag(bag_key(spelling)) if e not in entries]
                self._add(matches, by_bag, min(level, Level.WORD_BAG), spelling, rewrite)
        best_level = max((match.best.level for match in matches.values()), default=Level.NONE)
        parts = expand_enumeration(name, self.is_known) if best_level < Level.KEY else []
        if not parts and (best_level < Level.WORD_BAG or not self._has_human(matches)):
            self._add_approximate(matches, name, terms)
        for row in self._table.family_members(key)[:_MAX_GROUPS]:
            self._add_gene(matches, row, Level.FAMILY_MEMBER).in_family = True
        family_uses = self._add_learned(matches, key)
        flags = self._table.flags(key)
        ranked = _describe_matches(matches, terms, family_uses)
        top = next(iter(ranked.values())).features.level if ranked else 0
        labelled, mined = _total_uses(*matches.values())
        prefixed = any(m.best.rewrite == Rewrite.SPECIES_PREFIX for m in ranked.values())
        features = NameFeatures(
            length=len(key),
            words=name.count(" ") + 1,
            letter_case=letter_case(name),
            has_digit=not key.isalpha(),
            plural=Rewrite.PLURAL in spellings.values(),
            is_family=bool(flags & KeyFlag.FAMILY.value),
            is_cell_line=bool(flags & KeyFlag.CELL_LINE.value),
            best_level=top,
            rivals=sum(match.features.level == top for match in ranked.values()),
            labelled_total=labelled + family_uses,
            labelled_family_share=family_uses / (labelled + family_uses + 0.5),
            mined_total=mined,
        )
        taxon = prefix_taxon(name) if prefixed or top < Level.KEY or name[1:2].isupper() else None
        hits = [(t, hit) for match in ranked.values() for t, hit in match.hits.items()]
        listed_in = {t for t, hit in hits if hit.level >= Level.WORD_BAG}
        cased_as_in = {t for t, hit in hits if hit.is_symbol and hit.same_case}
        return Lookup(
            ranked,
            features,
            frozenset(terms),
            taxon,
            tuple(n for n, match in ranked.items() if match.features.level >= Level.WORD_BAG),
            tuple(listed_in),
            tuple(cased_as_in),
            parts,
        )

    @staticmethod
    def _has_human(matches: dict[int, Match]) -> bool:
        return any(HUMAN in match.group.members for match in matches.values())

    def _add(
        self,
        matches: dict[int, Match],
        entries: list[NameEntry],
        level: int,
        spelling: str,
        rewrite: int = Rewrite.NONE,
        overlap: float = 1.0,
    ) -> None:
        letters = _NOT_LETTER.sub("", spelling) if entries else ""
        for entry in entries:
            match = self._match(matches, entry.row)
            taxon = self._table.taxa.item(entry.row)
            same_case = entry.name == spelling or _NOT_LETTER.sub("", entry.name) == letters
            hit = Hit(level, overlap, bool(entry.kind & _SYMBOL), same_case, rewrite, entry)
            if taxon not in match.hits or hit[:4] > match.hits[taxon][:4]:
                match.hits[taxon] = hit

    def _match(self, matches: dict[int, Match], row: int) -> Match:
        number = self._table.groups.item(row)
        if number not in matches:
            matches[number] = Match(self.groups.of_row(row))
        return matches[number]

    def _add_gene(self, matches: dict[int, Match], row: int, level: Level) -> Match:
        self._add(matches, [NameEntry(row, self._table.symbol(row), 0)], level, "", overlap=0.0)
        return self._match(matches, row)

    def _add_approximate(self, matches: dict[int, Match], name: str, terms: list[str]) -> None:
        wanted = set(terms)
        scored = []
        for bag, _ in self._table.search(terms, _SEARCH_LIMIT):
            found = set(bag.split())
            scored.append((_weight(wanted & found) / _weight(wanted | found), bag))
        for overlap, bag in sorted(scored, reverse=True)[: _SEARCH_LIMIT // 2]:
            if overlap > 0.3:
                entries = self._table.by_bag(bag)[: 2 * _MAX_GROUPS]
                self._add(matches, entries, Level.APPROXIMATE, name, overlap=overlap)

    def _add_learned(self, matches: dict[int, Match], key: str) -> int:
        """Add the genes that the name has meant, and count its uses for a family."""
        family_uses = 0
        for gene_id, labelled, mined in self._usage.of_name(key):
            if gene_id == NO_GENE:
                family_uses = labelled
            elif (row := self._table.row(gene_id)) is not None:
                match = self._match(matches, row)
                if not match.hits or match.best.level < Level.LEARNED:
                    self._add_gene(matches, row, Level.LEARNED)
                match.uses[self._table.taxa.item(row)] = labelled, mined
        return family_uses


def _weight(terms: set[str]) -> float:
    return sum(min(len(term) + 1, 6) for term in terms)


def _total_uses(*matches: Match) -> tuple[int, int]:
    uses = [use for match in matches for use in match.uses.values()]
    return sum(labelled for labelled, _ in uses), sum(mined for _, mined in uses)


def _describe_matches(
    matches: dict[int, Match], terms: list[str], family_uses: int
) -> dict[int, Match]:
    """The likeliest matches, with their features."""

    def promise(match: Match) -> tuple[bool, int, float, float]:
        best = match.best
        return bool(match.uses), best.level, best.overlap, match.group.features.fame

    ranked = sorted(matches.values(), key=promise, reverse=True)[:_MAX_GROUPS]
    if not ranked:
        return {}
    top = max(match.best for match in ranked)
    most_fame = max(m.group.features.fame for m in ranked if m.best.level == top.level)
    all_labelled, all_mined = _total_uses(*ranked)
    wanted = set(terms)
    for match in ranked:
        best = match.best
        closest = [hit for hit in match.hits.values() if hit.level == best.level]
        kinds = 0
        for hit in closest:
            kinds |= hit.entry.kind
        found = set(name_terms(best.entry.name)) if best.level == Level.APPROXIMATE else wanted
        labelled, mined = _total_uses(match)
        match.features = MatchFeatures(
            level=best.level,
            rewrite=best.rewrite,
            overlap=best.overlap,
            name_covered=_weight(wanted & found) / (_weight(wanted) or 1),
            numbers_differ=any(len(term) == 1 or term.isdigit() for term in wanted ^ found),
            same_case=any(hit.same_case for hit in closest),
            official_symbol=bool(kinds & _SYMBOL),
            official_name=bool(kinds & _FULL_NAME),
            synonym=bool(kinds & NameKind.SYNONYM.value),
            former=bool(kinds & NameKind.FORMER.value),
            literature=bool(kinds & NameKind.LITERATURE.value),
            human_level=match.hits[HUMAN].level if HUMAN in match.hits else 0,
            taxa_matched=len(closest),
            in_family=match.in_family,
            labelled_uses=labelled,
            labelled_share=labelled / (all_labelled + family_uses + 0.5),
            mined_uses=mined,
            mined_share=mined / (all_mined + 1),
            level_behind=top.level - best.level,
            overlap_behind=top.overlap - best.overlap,
            fame_behind=most_fame - match.group.features.fame,
        )
    return {match.group.number: match for match in ranked}
