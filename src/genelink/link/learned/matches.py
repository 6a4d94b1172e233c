"""How a name matches an ortholog group, and the features that describe it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import starmap
from struct import Struct
from typing import NamedTuple

from genelink.kb.species import HUMAN
from genelink.kb.store import NameKind
from genelink.link.learned.groups import Group, Taxa, shared
from genelink.link.learned.rows import Row, layout
from genelink.text.keys import name_terms

MAX_GROUPS = 6

Uses = Mapping[int, tuple[int, int]]
"""Labelled and unlabelled documents in which a name meant a group, by taxon."""
NO_USES: Uses = {}


class Level(IntEnum):
    """How closely a name matches, from least to most."""

    NONE = 0
    SCATTERED_WORDS = 1
    APPROXIMATE = 2
    PHRASE_WITHIN = 3
    FAMILY_MEMBER = 4
    LEARNED = 5
    LOOSE_VARIANT = 6
    WORD_BAG = 7
    VARIANT = 8
    KEY = 9


class Hit(NamedTuple):
    """One gene's best match. Tuples compare from worst to best."""

    level: int
    overlap: float
    is_symbol: bool
    same_case: bool
    rewrite: int
    row: int
    name_number: int
    kind: int
    taxon: int


QUALITY = slice(Hit._fields.index("rewrite"))
"""The fields in which a hit must be better to displace an earlier one."""


class MatchFeatures(NamedTuple):
    level: int = 0
    rewrite: int = -1
    overlap: float = 0.0
    coverage: float = 0.0
    numbers_missing: bool = False
    numbers_extra: bool = False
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
    level_behind: int = len(Level)
    overlap_behind: float = 1.0
    coverage_behind: float = 1.0
    fame_behind: float = 0.0


_HIT, _FEATURES = Struct("=Bd??BiiBi"), layout(MatchFeatures._fields)
NO_MATCH = MatchFeatures()
NO_MATCH_ROW = _FEATURES.pack(*NO_MATCH)
_KINDS = [
    kind.value
    for kind in (
        NameKind.SYMBOL,
        NameKind.FULL_NAME,
        NameKind.SYNONYM,
        NameKind.FORMER,
        NameKind.LITERATURE,
    )
]
_KIND_FEATURES = [[kinds & kind > 0 for kind in _KINDS] for kinds in range(1 << len(NameKind))]


@dataclass(slots=True)
class Finding:
    """What a search has found for one group so far."""

    group: Group
    best: Hit
    best_name: str
    hits: dict[int, Hit]
    """By taxon."""
    uses: Uses
    coverage: float = 1.0
    """The share of the name's words that the group's names have between them."""
    in_family: bool = False


class Match(NamedTuple):
    """A finding, packed small so that the matches of many names can be kept."""

    group: Group
    packed: Row
    packed_hits: bytes
    taxa: Taxa
    """Those that have a hit, in the order of the hits. The best comes first."""
    symbol_taxa: Taxa
    uses: Uses

    @property
    def features(self) -> MatchFeatures:
        return MatchFeatures._make(_FEATURES.unpack(self.packed))

    @property
    def best(self) -> Hit:
        return Hit._make(_HIT.unpack_from(self.packed_hits))

    def hit(self, taxon: int) -> Hit | None:
        if taxon not in self.taxa:
            return None
        return Hit._make(_HIT.unpack_from(self.packed_hits, self.taxa.index(taxon) * _HIT.size))


def term_overlap(one: Set[str], other: Set[str]) -> float:
    """Shared terms over all terms. Long words count for more than digits and letters."""
    either = both = 0
    for term in one | other:
        weight = len(term) + 1 if len(term) < 6 else 6
        either += weight
        if term in one and term in other:
            both += weight
    return both / (either or 1)


def total_uses(uses: Iterable[Uses]) -> tuple[int, int]:
    all_labelled = all_mined = 0
    for by_taxon in uses:
        for labelled, mined in by_taxon.values():
            all_labelled += labelled
            all_mined += mined
    return all_labelled, all_mined


@lru_cache(maxsize=4096)
def _shared_uses(*counts: tuple[int, tuple[int, int]]) -> Uses:
    """Most counts are small, so one copy serves many of the cached names."""
    return dict(counts)


def likeliest(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=_promise, reverse=True)[:MAX_GROUPS]


def _promise(finding: Finding) -> tuple[bool, int, float]:
    return (
        bool(finding.uses),
        max(finding.best.level, Level.PHRASE_WITHIN),
        finding.coverage + finding.best.overlap + finding.group.fame / 20,
    )


def _has_number(terms: Iterable[str]) -> bool:
    return any(len(term) == 1 or term.isdigit() for term in terms)


def describe(findings: list[Finding], terms: Set[str], family_uses: int) -> dict[int, Match]:
    """By group number, each finding's features among these rivals."""
    if not findings:
        return {}
    top_level, most_fame = max([(each.best.level, each.group.fame) for each in findings])
    top_overlap = max([each.best.overlap for each in findings])
    top_coverage = max([each.coverage for each in findings])
    all_labelled, all_mined = total_uses([each.uses for each in findings])
    matches = {}
    for finding in findings:
        group, best = finding.group, finding.best
        hits = {best.taxon: best, **finding.hits}
        kinds = same_case = closest = 0
        for hit in hits.values():
            if hit.level == best.level:
                kinds, same_case, closest = kinds | hit.kind, same_case | hit.same_case, closest + 1
        numbers_missing = numbers_extra = False
        if best.level < Level.WORD_BAG:
            found = set(name_terms(finding.best_name))
            numbers_missing, numbers_extra = _has_number(terms - found), _has_number(found - terms)
        labelled, mined = total_uses([finding.uses])
        packed = _FEATURES.pack(
            best.level,
            best.rewrite,
            best.overlap,
            finding.coverage,
            numbers_missing,
            numbers_extra,
            same_case,
            *_KIND_FEATURES[kinds],
            hits[HUMAN].level if HUMAN in hits else 0,
            closest,
            finding.in_family,
            labelled,
            labelled / (all_labelled + family_uses + 0.5),
            mined,
            mined / (all_mined + 1),
            top_level - best.level,
            top_overlap - best.overlap,
            top_coverage - finding.coverage,
            most_fame - group.fame,
        )
        matches[group.number] = Match(
            group,
            packed,
            b"".join(starmap(_HIT.pack, hits.values())),
            shared(tuple(hits)),
            shared(tuple([hit.taxon for hit in hits.values() if hit.is_symbol])),
            _shared_uses(*finding.uses.items()),
        )
    return matches
