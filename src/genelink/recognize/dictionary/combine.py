"""Chooses among the names that the dictionary and the CRF propose for a sentence."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from genelink.recognize.dictionary.crf import Beliefs
from genelink.recognize.dictionary.entries import Match, forward_maximum


class Signs(NamedTuple):
    """What speaks for or against a proposal."""

    bias: float
    span_odds: float
    """The CRF's log odds for exactly these words."""
    weakest_odds: float
    strongest_odds: float
    """Its log odds that the least and the most certain of the words are in some name."""
    margin: float
    matched: float
    """1 if forward maximum matching found exactly these words."""


WEIGHTS = Signs(0.0, 1.0, 0.0, 0.0, 0.5, 0.5)


def proposals(
    matches: Sequence[Match], beliefs: Beliefs, cut: float, margin: Callable[[int, int], float]
) -> dict[Match, Signs]:
    matched = {(match.first, match.last) for match in forward_maximum(matches, cut)}
    found = {}
    for first, last in sorted(matched | beliefs.spans.keys()):
        in_name = beliefs.in_name[first : last + 1]
        match = Match(first, last, margin(first, last))
        found[match] = Signs(
            bias=1.0,
            span_odds=_log_odds(beliefs.spans.get((first, last), 0.0)),
            weakest_odds=_log_odds(min(in_name)),
            strongest_odds=_log_odds(max(in_name)),
            margin=max(-2.0, min(match.margin, 2.0)),
            matched=float((first, last) in matched),
        )
    return found


def choose(proposed: dict[Match, Signs]) -> list[Match]:
    """The proposals whose weighed signs are positive; of those that overlap, the best."""
    merit = {
        match: sum(weight * sign for weight, sign in zip(WEIGHTS, signs, strict=True))
        for match, signs in proposed.items()
    }
    return apart(m for m in sorted(merit, key=merit.__getitem__, reverse=True) if merit[m] > 0)


def apart(matches: Iterable[Match]) -> list[Match]:
    """Each match that overlaps no earlier one that was kept."""
    kept = []
    taken: set[int] = set()
    for match in matches:
        if taken.isdisjoint(words := range(match.first, match.last + 1)):
            taken.update(words)
            kept.append(match)
    return kept


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.002) / (1.002 - chance))
