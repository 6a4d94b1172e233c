"""How a name matches an ortholog group, and the features that describe it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from genelink.kb.species import HUMAN
from genelink.kb.store import NameEntry, NameKind
from genelink.link.learned.groups import Group
from genelink.text.keys import name_terms

MAX_GROUPS = 6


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
    entry: NameEntry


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


NO_MATCH = MatchFeatures()


@dataclass(slots=True)
class Match:
    group: Group
    best: Hit
    hits: dict[int, Hit] = field(default_factory=dict)
    """By taxon."""
    uses: dict[int, tuple[int, int]] = field(default_factory=dict)
    """Labelled and unlabelled documents in which the name meant this group, by taxon."""
    coverage: float = 1.0
    """The share of the name's words that the group's names have between them."""
    in_family: bool = False
    features: MatchFeatures = NO_MATCH


def term_overlap(one: set[str] | frozenset[str], other: set[str] | frozenset[str]) -> float:
    """Shared terms over all terms. Long words count for more than digits and letters."""
    shared, either = (sum([min(len(t) + 1, 6) for t in s]) for s in (one & other, one | other))
    return shared / (either or 1)


def total_uses(matches: Iterable[Match]) -> tuple[int, int]:
    uses = [use for match in matches for use in match.uses.values()]
    return (sum([use[0] for use in uses]), sum([use[1] for use in uses])) if uses else (0, 0)


def _promise(match: Match) -> tuple[bool, int, float]:
    level = max(match.best.level, Level.PHRASE_WITHIN)
    return (
        bool(match.uses),
        level,
        match.coverage + match.best.overlap + match.group.features.fame / 20,
    )


def _has_number(terms: Iterable[str]) -> bool:
    return any(len(term) == 1 or term.isdigit() for term in terms)


def describe(matches: Iterable[Match], terms: frozenset[str], family_uses: int) -> list[Match]:
    """The likeliest matches, with their features."""
    ranked = sorted(matches, key=_promise, reverse=True)[:MAX_GROUPS]
    if not ranked:
        return []
    top = max(match.best for match in ranked)
    top_overlap = max(match.best.overlap for match in ranked)
    top_coverage = max(match.coverage for match in ranked)
    most_fame = max(m.group.features.fame for m in ranked if m.best.level == top.level)
    all_labelled, all_mined = total_uses(ranked)
    for match in ranked:
        best = match.best
        closest = [hit for hit in match.hits.values() if hit.level == best.level]
        kinds = 0
        for hit in closest:
            kinds |= hit.entry.kind
        found = set(name_terms(best.entry.name)) if best.level < Level.WORD_BAG else terms
        labelled, mined = total_uses([match])
        match.features = MatchFeatures(
            level=best.level,
            rewrite=best.rewrite,
            overlap=best.overlap,
            coverage=match.coverage,
            numbers_missing=_has_number(terms - found),
            numbers_extra=_has_number(found - terms),
            same_case=any(hit.same_case for hit in closest),
            official_symbol=bool(kinds & NameKind.SYMBOL.value),
            official_name=bool(kinds & NameKind.FULL_NAME.value),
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
            overlap_behind=top_overlap - best.overlap,
            coverage_behind=top_coverage - match.coverage,
            fame_behind=most_fame - match.group.features.fame,
        )
    return ranked
