"""The ortholog groups that a name may mean, whatever the text around it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, KeyFlag
from genelink.link.learned.groups import Groups, Taxa, shared
from genelink.link.learned.matches import Level, Match, describe, likeliest, total_uses
from genelink.link.learned.rows import Row, layout
from genelink.link.learned.search import Search
from genelink.link.learned.usage import Usage
from genelink.link.learned.variants import Rewrite, prefix_taxon, variants
from genelink.text.enumerations import expand_enumeration

MAX_NAME_LENGTH = 200
_CACHED_NAMES = 25_000
_NUMBER_LIST = re.compile(r"\d/\d")
_FAMILY, _CELL_LINE = KeyFlag.FAMILY.value, KeyFlag.CELL_LINE.value

NAME_FIELDS = """length words letter_case has_digit plural is_family is_cell_line best_level rivals
    labelled_total labelled_family_share mined_total""".split()
_LAYOUT = layout(NAME_FIELDS)


class Lookup(NamedTuple):
    matches: dict[int, Match]
    """By group number, the likeliest first."""
    packed: Row
    letter_case: int
    level: int
    is_family: bool
    is_specific: bool
    """Whether it is listed for one group, with a human gene, and for nothing else."""
    terms: tuple[str, ...]
    prefix_taxon: int | None
    close_groups: tuple[int, ...]
    """The groups that match by more than similarity."""
    listed_in: Taxa
    """The taxa that have a gene of this name."""
    cased_as_in: Taxa
    """The taxa that have it as an official symbol, in this very letter case."""
    parts: tuple[str, ...]
    """The names that it lists, if it is an enumeration."""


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
        self._cached = lru_cache(_CACHED_NAMES)(self._search)

    def look_up(self, name: str) -> Lookup:
        return self._cached(name if len(name) <= MAX_NAME_LENGTH else "")

    def _search(self, name: str) -> Lookup:
        name = " ".join(name.split())
        search = Search(self._table, self._groups, name)
        search.add_spellings()
        parts = []
        # Some tables list `CDK4/6` as a synonym of one gene.
        if search.level < Level.KEY or _NUMBER_LIST.search(name):
            parts = expand_enumeration(name, lambda part: is_gene_name(self._table, part))
        if not parts:
            search.add_guesses()
        flags = self._table.flags(search.key)
        if flags & _FAMILY:
            search.add_family()
        family_uses = search.add_learned(self._usage)
        if not parts and not search.is_settled:
            search.add_similar()
        return _summarize(name, search, flags, family_uses, tuple(parts))


def _summarize(
    name: str, search: Search, flags: int, family_uses: int, parts: tuple[str, ...]
) -> Lookup:
    findings = likeliest(search.findings.values())
    matches = describe(findings, search.terms, family_uses)
    labelled, mined = total_uses([finding.uses for finding in findings])
    is_family = flags & _FAMILY > 0
    packed = _LAYOUT.pack(
        len(search.key),
        name.count(" ") + 1,
        letter_case(name),
        not search.key.isalpha(),
        name.endswith("s"),
        is_family,
        flags & _CELL_LINE > 0,
        search.level,
        [finding.best.level for finding in findings].count(search.level),
        labelled + family_uses,
        family_uses / (labelled + family_uses + 0.5),
        mined,
    )
    close = [finding for finding in findings if finding.best.level >= Level.WORD_BAG]
    is_specific = (
        len(close) == 1
        and not is_family
        and HUMAN in close[0].group.taxa
        and (
            close[0].best.level == Level.KEY
            or bool(matches[close[0].group.number].features.official_name)
        )
    )
    hits = [hit for finding in findings for hit in finding.hits.values()]
    prefixed = prefix_taxon(name)
    # The `m` of mTOR is no prefix: without it, the name is not the same gene's symbol.
    if prefixed and any(hit.is_symbol and hit.level == Level.KEY for hit in hits):
        prefixed = None
    return Lookup(
        matches,
        packed,
        letter_case(name),
        search.level,
        is_family,
        is_specific,
        tuple(sorted(search.terms)),
        prefixed,
        tuple([finding.group.number for finding in close]),
        shared(tuple({hit.taxon for hit in hits if hit.level >= Level.WORD_BAG})),
        shared(tuple({hit.taxon for hit in hits if hit.is_symbol and hit.same_case})),
        parts,
    )
