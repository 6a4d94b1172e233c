"""The ortholog groups that a name may mean, whatever the text around it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from genelink.cache import TextCache
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, KeyFlag, NameEntry, NameKind
from genelink.link.learned.groups import Groups
from genelink.link.learned.matches import (
    MAX_GROUPS,
    Hit,
    Level,
    Match,
    describe,
    term_overlap,
    total_uses,
)
from genelink.link.learned.usage import NO_GENE, Usage
from genelink.link.learned.variants import (
    Rewrite,
    guesses,
    phrases,
    prefix_taxon,
    variants,
    without_species,
)
from genelink.text.enumerations import expand_enumeration
from genelink.text.keys import bag_key, name_key, name_terms

MAX_NAME_LENGTH = 200
_SEARCH_LIMIT = 5
_LEAST_OVERLAP, _LEAST_COVERAGE = 0.3, 0.5
_SYMBOL = int(NameKind.SYMBOL)
_NOT_LETTER = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")
_NUMBER_LIST = re.compile(r"\d/\d")
_SEPARATED_DIGITS = re.compile(r"\d\W+\d")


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

    @property
    def is_specific(self) -> bool:
        """Whether it is listed for one group, with a human gene, and for nothing else."""
        if len(self.close_groups) != 1 or self.features.is_family:
            return False
        match = self.matches[self.close_groups[0]]
        return (
            match.features.official_name or match.best.level == Level.KEY
        ) and match.group.features.has_human


def letter_case(name: str) -> int:
    """Species write symbols differently: 0 for sox9, 1 for Sox9, 2 for SOX9, 3 for the rest."""
    return 0 if name.islower() else 2 if name.isupper() else 1 if name[1:].islower() else 3


def is_gene_name(table: GeneTable, name: str) -> bool:
    """Whether a name, as it stands or trimmed, is a gene's."""
    return any(
        table.has_name(spelling)
        for spelling, rewrite in variants(name).items()
        if rewrite < Rewrite.PLURAL
    )


class CandidateFinder:
    def __init__(self, table: GeneTable, usage: Usage) -> None:
        self._table = table
        self._usage = usage
        self._groups = Groups(table, usage)
        self.lookups = TextCache(self._look_up, size=8000, max_length=MAX_NAME_LENGTH)

    def _look_up(self, name: str) -> Lookup:
        name = " ".join(name.split()) if len(name) <= MAX_NAME_LENGTH else ""
        search = _Search(self._table, self._groups, name)
        search.add_spellings()
        parts = []
        # Some tables list `CDK4/6` as a synonym of one gene.
        if search.level < Level.KEY or _NUMBER_LIST.search(name):
            parts = expand_enumeration(name, lambda part: is_gene_name(self._table, part))
        if not parts:
            search.add_guesses()
        search.add_family()
        family_uses = search.add_learned(self._usage)
        if not parts and not search.is_settled:
            search.add_similar()
        matches = describe(search.matches.values(), search.terms, family_uses)

        level, flags = search.level, self._table.flags(search.key)
        labelled, mined = total_uses(matches)
        features = NameFeatures(
            length=len(search.key),
            words=name.count(" ") + 1,
            letter_case=letter_case(name),
            has_digit=not search.key.isalpha(),
            plural=name.endswith("s"),
            is_family=bool(flags & KeyFlag.FAMILY.value),
            is_cell_line=bool(flags & KeyFlag.CELL_LINE.value),
            best_level=level,
            rivals=sum([match.best.level == level for match in matches]),
            labelled_total=labelled + family_uses,
            labelled_family_share=family_uses / (labelled + family_uses + 0.5),
            mined_total=mined,
        )
        hits = [(taxon, hit) for match in matches for taxon, hit in match.hits.items()]
        # The `m` of mTOR is no prefix: without it, the name is not the same gene's symbol.
        is_own_symbol = any(hit.is_symbol and hit.level == Level.KEY for _, hit in hits)
        return Lookup(
            {match.group.number: match for match in matches},
            features,
            search.terms,
            None if is_own_symbol else prefix_taxon(name),
            tuple(match.group.number for match in matches if match.best.level >= Level.WORD_BAG),
            tuple({taxon for taxon, hit in hits if hit.level >= Level.WORD_BAG}),
            tuple({taxon for taxon, hit in hits if hit.is_symbol and hit.same_case}),
            parts,
        )


class _Search:
    """Collects one name's matches, from the surest kinds to the loosest."""

    def __init__(self, table: GeneTable, groups: Groups, name: str) -> None:
        self._table, self._groups, self._name = table, groups, name
        self.key, self.terms = name_key(name), frozenset(name_terms(without_species(name)))
        self.matches: dict[int, Match] = {}
        self.level: int = Level.NONE

    @property
    def is_settled(self) -> bool:
        """Names that only another species lists are often loose names of a human gene."""
        return any(
            match.best.level >= Level.WORD_BAG and HUMAN in match.group.members
            for match in self.matches.values()
        )

    def add_spellings(self) -> None:
        for spelling, rewrite in variants(self._name).items():
            level = Level.VARIANT if rewrite < Rewrite.PLURAL else Level.LOOSE_VARIANT
            entries = self._table.exact(name_key(spelling))
            if _SEPARATED_DIGITS.search(self._name) and rewrite != Rewrite.MICRO_RNA:
                # Keys drop punctuation, and IL-1/2 is not IL-12.
                numbers = _DIGITS.findall(self._name)
                entries = [entry for entry in entries if _DIGITS.findall(entry.name) == numbers]
            self._add(entries, level if rewrite else Level.KEY, spelling, rewrite)
            if rewrite <= Rewrite.PARENTHESIS:
                seen = set(entries)
                reordered = [e for e in self._table.by_bag(bag_key(spelling)) if e not in seen]
                self._add(reordered, Level.WORD_BAG, spelling, rewrite)

    def add_guesses(self) -> None:
        for spelling, rewrite in guesses(self._name, boldly=not self.is_settled):
            entries = self._table.exact(name_key(spelling))
            self._add(entries, Level.LOOSE_VARIANT, spelling, rewrite)

    def add_family(self) -> None:
        members = self._table.family_members(self.key)
        for row in sorted(members, key=self._table.publications.item, reverse=True)[:MAX_GROUPS]:
            self._add_gene(row, Level.FAMILY_MEMBER).in_family = True

    def add_learned(self, usage: Usage) -> int:
        """Add the genes that the name has meant, and count its uses for a family."""
        family_uses = 0
        for gene_id, labelled, mined in usage.of_name(self.key):
            if gene_id == NO_GENE:
                family_uses = labelled
            elif (row := self._table.row(gene_id)) is not None:
                match = self.matches.get(self._table.groups.item(row))
                if match is None or match.best.level < Level.LEARNED:
                    match = self._add_gene(row, Level.LEARNED)
                match.uses[self._table.taxa.item(row)] = labelled, mined
        return family_uses

    def add_similar(self) -> None:
        table = self._table
        for phrase in phrases(self._name):
            if entries := table.exact(name_key(phrase)):
                overlap = term_overlap(self.terms, set(name_terms(phrase)))
                self._add(entries[: 2 * MAX_GROUPS], Level.PHRASE_WITHIN, phrase, overlap=overlap)
        if len(self.terms) < 2:
            return
        # Symbols that differ in a letter or a number are different genes.
        is_phrase = " " in self._name and any(len(term) > 3 for term in self.terms)
        for bag, _ in table.search(sorted(self.terms), _SEARCH_LIMIT) if is_phrase else ():
            overlap = term_overlap(self.terms, set(bag.split()))
            if overlap > _LEAST_OVERLAP:
                entries = table.by_bag(bag)[:MAX_GROUPS]
                self._add(entries, Level.APPROXIMATE, self._name, overlap=overlap)
        groups, shares = table.terms.cover(self.terms, list(self.matches))
        promise = shares + table.group_fame.take(groups) / 100
        for at in (-promise).argsort(kind="stable")[:_SEARCH_LIMIT].tolist():
            if shares[at] >= _LEAST_COVERAGE and groups.item(at) not in self.matches:
                group = self._groups.numbered(groups.item(at))
                entry = NameEntry(group.lead, table.full_name(group.lead), NameKind.FULL_NAME.value)
                overlap = term_overlap(self.terms, set(name_terms(entry.name)))
                self._add([entry], Level.SCATTERED_WORDS, self._name, overlap=overlap)
        places = groups.searchsorted(list(self.matches))
        for match, share in zip(self.matches.values(), shares[places].tolist(), strict=True):
            match.coverage = share

    def _add(
        self,
        entries: Iterable[NameEntry],
        level: int,
        spelling: str,
        rewrite: int = Rewrite.NONE,
        overlap: float = 1.0,
    ) -> None:
        letters = None
        for entry in entries:
            letters = letters or _NOT_LETTER.sub("", spelling)
            name = entry.name
            same_case = (name if name.isalnum() else _NOT_LETTER.sub("", name)) == letters
            is_symbol = bool(entry.kind & _SYMBOL)
            hit = Hit(level, overlap, is_symbol, same_case, rewrite, entry)
            number, taxon = self._table.groups.item(entry.row), self._table.taxa.item(entry.row)
            match = self.matches.get(number)
            if match is None:
                match = self.matches[number] = Match(self._groups.numbered(number), hit)
            if taxon not in match.hits or hit[:4] > match.hits[taxon][:4]:
                match.hits[taxon] = hit
                if hit[:4] > match.best[:4]:
                    match.best = hit
            self.level = max(self.level, level)

    def _add_gene(self, row: int, level: Level) -> Match:
        self._add([NameEntry(row, self._table.symbol(row), 0)], level, "", overlap=0.0)
        return self.matches[self._table.groups.item(row)]
