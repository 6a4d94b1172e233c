"""The CRF layer: tag probabilities for many sentences at once, and the spans that they imply.

Tag 0 is outside any name. Each type of name then has four: single, begin, inside and end.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genelink.ragged import Ints

OUTSIDE = 0
SINGLE, BEGIN, INSIDE, END = range(1, 5)
MAX_SPAN_TOKENS = 40
_LEAST_SCORE, _STEPS_WITHOUT_UNDERFLOW = -50, 4

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


def tag_count(types: int) -> int:
    return 1 + 4 * types


def tag(place: int, type_index: int) -> int:
    return place + 4 * type_index


@cache
def _grammar(tags: int) -> tuple[Bools, Bools, Bools]:
    """The tags that can open a sentence, those that can close one, and the moves between tags."""
    places = np.array([OUTSIDE, *[SINGLE, BEGIN, INSIDE, END] * (tags // 4)])
    opens, closes = np.isin(places, (OUTSIDE, SINGLE, BEGIN)), ~np.isin(places, (BEGIN, INSIDE))
    types = (np.arange(tags) - 1) // 4
    continues = ~closes[:, None] & ~opens & (types[:, None] == types)
    return opens, closes, closes[:, None] & opens | continues


def _normalize(rows: Floats) -> Floats:
    rows /= rows @ np.ones((rows.shape[-1], 1))  # NumPy's own sum is slow along so short an axis.
    return rows


class Chains:
    """Forward-backward over sentences that lie end to end in `scores` (tokens by tags)."""

    def __init__(self, scores: NDArray[Any], transitions: NDArray[Any], starts: Ints) -> None:
        size, tags = scores.shape
        opens, closes, moves = _grammar(tags)
        self._moves = np.exp(transitions.astype(np.float64)) * moves
        self._starts = starts
        lasts = np.append(starts[1:], size) - 1
        behind = scores - np.ascontiguousarray(scores.T).max(0)[:, None]
        # The floor keeps every sentence possible, however sure the network is.
        weights = np.exp(np.maximum(behind, _LEAST_SCORE), dtype=np.float64)

        # Ordered by their distance from a sentence's end and then by its length, the tokens of
        # each step are one slice. Both directions take their steps together.
        by_length = np.argsort(starts - lasts, kind="stable")
        running = np.arange((lasts - starts).max() + 1)[:, None] <= (lasts - starts)[by_length]
        steps, lanes = running.nonzero()
        order = np.array([starts[by_length][lanes] + steps, lasts[by_length][lanes] - steps])
        sums = weights.take(order, axis=0)
        sums[0, : len(starts)] *= opens
        sums[1, : len(starts)] *= closes
        self._sweep(sums, running.sum(1).tolist())
        places = np.empty_like(order)
        places[0, order[0]] = places[1, order[1]] = np.arange(size)
        self._forward, self._ahead = (sums[way].take(places[way], axis=0) for way in range(2))
        self.marginals = _normalize(self._forward * self._ahead / weights)

    def _sweep(self, sums: Floats, counts: list[int]) -> None:
        """Turn each token's weights into the sums over the paths that reach it, up to a factor."""
        moves = np.array([self._moves, self._moves.T])
        reached, start = sums, counts[0]
        for step, count in enumerate(counts[1:], 1):
            earlier, reached = reached[:, :count], sums[:, start : start + count]
            reached *= earlier @ moves
            start += count
            if step % _STEPS_WITHOUT_UNDERFLOW == 0:
                _normalize(reached)

    def transition_counts(self) -> Floats:
        """How often each tag is expected to follow each other."""
        before, after = self._forward[:-1], self._ahead[1:]
        shares = 1 / (before @ self._moves * after).sum(1, keepdims=True).clip(1e-300)
        shares[self._starts[1:] - 1] = 0
        return np.asarray((before * shares).T @ after * self._moves)

    def spans(self, floor: float) -> Iterator[tuple[int, int, int, float]]:
        """Every (first token, last token, type, probability) with at least this probability."""
        for kind in range(self.marginals.shape[1] // 4):
            single, begin, inside, end = (tag(p, kind) for p in (SINGLE, BEGIN, INSIDE, END))
            tokens = np.flatnonzero(self.marginals[:, single] >= floor)
            found = [(tokens, tokens, self.marginals[tokens, single])]
            firsts = np.flatnonzero(self.marginals[:, begin] >= floor)
            chance, previous = self.marginals[firsts, begin], begin
            for step in range(1, MAX_SPAN_TOKENS):
                if not len(firsts):
                    break
                onward = self._ahead[firsts + step] * self._moves[previous]
                onward *= (chance / onward.sum(1))[:, None]
                ends, goes_on = onward[:, end] >= floor, onward[:, inside] >= floor
                found.append((firsts[ends], firsts[ends] + step, onward[ends, end]))
                firsts, chance, previous = firsts[goes_on], onward[goes_on, inside], inside
            columns = (np.concatenate(column).tolist() for column in zip(*found, strict=True))
            for first, last, probability in zip(*columns, strict=True):
                yield first, last, kind, probability
