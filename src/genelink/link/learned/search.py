"""Searches the gene table for one name, from the surest kinds of match to the loosest."""

from __future__ import annotations

import re
from collections.abc import Sequence

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, NameKind
from genelink.link.learned.groups import Groups
from genelink.link.learned.matches import (
    MAX_GROUPS,
    NO_USES,
    QUALITY,
    Finding,
    Hit,
    Level,
    term_overlap,
)
from genelink.link.learned.usage import NO_GENE, Usage
from genelink.link.learned.variants import Rewrite, guesses, phrases, variants, without_species
from genelink.text.keys import bag_key, name_key, name_terms

_SEARCH_LIMIT = 5
_LEAST_OVERLAP, _LEAST_COVERAGE = 0.3, 0.5
_MOST_FAME = 20  # the logarithm of far more papers than there are
_SYMBOL, _FULL_NAME = NameKind.SYMBOL.value, NameKind.FULL_NAME.value
_NOT_LETTER = re.compile(r"[\W_]+")
_DIGITS = re.compile(r"\d+")
_SEPARATED_DIGITS = re.compile(r"\d\W+\d")


class Search:
    def __init__(self, table: GeneTable, groups: Groups, name: str) -> None:
        self._table, self._groups, self._name = table, groups, name
        self.key, self.terms = name_key(name), frozenset(name_terms(without_species(name)))
        self.findings: dict[int, Finding] = {}
        """By group number."""
        self.level = 0
        self.is_settled = False
        """Names that only another species lists are often loose names of a human gene."""

    def add_spellings(self) -> None:
        table = self._table
        # Keys drop punctuation, and IL-1/2 is not IL-12.
        digits = _DIGITS.findall(self._name) if _SEPARATED_DIGITS.search(self._name) else None
        for spelling, rewrite in variants(self._name).items():
            key = name_key(spelling)
            if rewrite > Rewrite.PARENTHESIS and key == self.key and not digits:
                continue  # Its genes have better hits already.
            if numbers := table.key_names(key):
                if digits and rewrite != Rewrite.MICRO_RNA:
                    numbers = [n for n in numbers if _DIGITS.findall(table.name(n)) == digits]
                level = Level.VARIANT if rewrite < Rewrite.PLURAL else Level.LOOSE_VARIANT
                self._add(numbers, level if rewrite else Level.KEY, spelling, rewrite)
            if rewrite <= Rewrite.PARENTHESIS:
                reordered = {*table.bag_names(bag_key(spelling))}.difference(numbers)
                self._add(sorted(reordered), Level.WORD_BAG, spelling, rewrite)

    def add_guesses(self) -> None:
        for spelling, rewrite in guesses(self._name, boldly=not self.is_settled):
            if numbers := self._table.key_names(name_key(spelling)):
                self._add(numbers, Level.LOOSE_VARIANT, spelling, rewrite)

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
                finding = self.findings.get(self._table.groups.item(row))
                if finding is None or finding.best.level < Level.LEARNED:
                    finding = self._add_gene(row, Level.LEARNED)
                finding.uses = {**finding.uses, self._table.taxa.item(row): (labelled, mined)}
        return family_uses

    def add_similar(self) -> None:
        table = self._table
        for phrase in phrases(self._name):
            if numbers := table.key_names(name_key(phrase))[: 2 * MAX_GROUPS]:
                overlap = term_overlap(self.terms, set(name_terms(phrase)))
                self._add(numbers, Level.PHRASE_WITHIN, phrase, overlap=overlap)
        if len(self.terms) < 2:
            return
        # Symbols that differ in a letter or a number are different genes.
        is_phrase = " " in self._name and any(len(term) > 3 for term in self.terms)
        for bag, _ in table.search(sorted(self.terms), _SEARCH_LIMIT) if is_phrase else ():
            overlap = term_overlap(self.terms, set(bag.split()))
            if overlap > _LEAST_OVERLAP:
                numbers = table.bag_names(bag)[:MAX_GROUPS]
                self._add(numbers, Level.APPROXIMATE, self._name, overlap=overlap)
        self._add_scattered()

    def _add_scattered(self) -> None:
        """Groups whose names have the words between them, and every finding's coverage."""
        table = self._table
        groups, shares = table.terms.cover(self.terms, list(self.findings))
        places = groups.searchsorted(list(self.findings))
        for finding, share in zip(self.findings.values(), shares[places].tolist(), strict=True):
            finding.coverage = share
        near = (shares > _LEAST_COVERAGE - _MOST_FAME / 100).nonzero()[0]
        groups, shares = groups[near], shares[near]
        promise = shares + table.group_fame.take(groups) / 100
        for at in (-promise).argsort(kind="stable")[:_SEARCH_LIMIT].tolist():
            share, number = shares.item(at), groups.item(at)
            if share >= _LEAST_COVERAGE and number not in self.findings:
                lead = self._groups.numbered(number).lead
                name = table.full_name(lead)
                overlap = term_overlap(self.terms, set(name_terms(name)))
                hit = Hit(
                    level=Level.SCATTERED_WORDS,
                    overlap=overlap,
                    is_symbol=False,
                    same_case=_letters(name) == _letters(self._name),
                    rewrite=Rewrite.NONE,
                    row=lead,
                    name_number=table.lead_name_number(lead),
                    kind=_FULL_NAME,
                    taxon=table.taxa.item(lead),
                )
                self._keep(hit, name).coverage = share

    def _add(
        self,
        numbers: Sequence[int],
        level: int,
        spelling: str,
        rewrite: int = Rewrite.NONE,
        overlap: float = 1.0,
    ) -> None:
        table, taxon_of, letters = self._table, self._table.taxa.item, _letters(spelling)
        for number in numbers:
            name, row, kind = table.name(number), table.name_rows[number], table.name_kinds[number]
            is_symbol, same_case = kind & _SYMBOL > 0, _letters(name) == letters
            hit = level, overlap, is_symbol, same_case, rewrite, row, number, kind, taxon_of(row)
            self._keep(Hit(*hit), name)

    def _add_gene(self, row: int, level: Level) -> Finding:
        table = self._table
        number, taxon = table.first_names[row], table.taxa.item(row)
        hit = Hit(level, 0.0, False, False, Rewrite.NONE, row, number, 0, taxon)
        return self._keep(hit, table.name(number))

    def _keep(self, hit: Hit, name: str) -> Finding:
        number = self._table.groups.item(hit.row)
        if (finding := self.findings.get(number)) is None:
            group = self._groups.numbered(number)
            finding = self.findings[number] = Finding(group, hit, name, {hit.taxon: hit}, NO_USES)
        elif hit[QUALITY] > finding.best[QUALITY]:
            finding.best, finding.best_name, finding.hits[hit.taxon] = hit, name, hit
        else:
            if hit[QUALITY] > finding.hits.setdefault(hit.taxon, hit)[QUALITY]:
                finding.hits[hit.taxon] = hit
            return finding
        self.level = max(self.level, hit.level)
        self.is_settled |= hit.level >= Level.WORD_BAG and HUMAN in finding.group.taxa
        return finding


def _letters(name: str) -> str:
    letters = name.replace(" ", "").replace("-", "")
    return letters if letters.isalnum() else _NOT_LETTER.sub("", letters)
