"""The CRF layer: tag probabilities for many sentences at once, and the spans that they imply.

Tag 0 is outside any name. Each type of name then has four: single, begin, inside and end.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

OUTSIDE = 0
SINGLE, BEGIN, INSIDE, END = range(1, 5)
MAX_SPAN_TOKENS = 40

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def tag_count(types: int) -> int:
    return 1 + 4 * types


def tag(place: int, type_index: int) -> int:
    return place + 4 * type_index


def _places(tags: int) -> Ints:
    return np.array([OUTSIDE, *[SINGLE, BEGIN, INSIDE, END] * (tags // 4)])


class Chains:
    """Forward-backward over sentences that lie end to end in `scores` (tokens by tags)."""

    def __init__(self, scores: NDArray[Any], transitions: NDArray[Any], starts: Ints) -> None:
        size, tags = scores.shape
        places = _places(tags)
        opens, closes = np.isin(places, (OUTSIDE, SINGLE, BEGIN)), ~np.isin(places, (BEGIN, INSIDE))
        types = (np.arange(tags) - 1) // 4
        continues = ~closes[:, None] & ~opens & (types[:, None] == types)
        self._moves = np.exp(transitions.astype(np.float64)) * (closes[:, None] & opens | continues)
        self._starts = starts
        lengths = np.diff(starts, append=size)
        # The floor keeps every sentence possible, however sure the network is.
        weights = np.exp((scores - scores.max(1, keepdims=True)).clip(-50), dtype=np.float64)
        weights[starts] *= opens
        weights[starts + lengths - 1] *= closes

        # Ordered by position and then by sentence length, each step is one slice.
        by_length = np.argsort(-lengths, kind="stable")
        running = np.arange(lengths.max())[:, None] < lengths[by_length]
        order = (starts[by_length] + np.arange(len(running))[:, None])[running]
        forward, backward = self._sweep(weights[order], running.sum(1).tolist())
        self._forward, self._backward = np.empty_like(forward), np.empty_like(backward)
        self._forward[order], self._backward[order] = forward, backward
        self._ahead = weights * self._backward
        joint = self._forward * self._backward
        self.marginals: Floats = joint / joint.sum(1, keepdims=True)

    def _sweep(self, weights: Floats, counts: list[int]) -> tuple[Floats, Floats]:
        forward, backward = weights.copy(), np.ones_like(weights)
        ones = np.ones((weights.shape[1], 1))
        offsets = np.cumsum([0, *counts]).tolist()
        steps = [
            (slice(earlier, earlier + count), slice(later, later + count))
            for earlier, later, count in zip(offsets, offsets[1:], counts[1:], strict=False)
        ]
        for earlier, later in steps:
            reached = forward[earlier] @ self._moves * weights[later]
            np.divide(reached, reached @ ones, out=forward[later])
        for earlier, later in reversed(steps):
            reached = weights[later] * backward[later] @ self._moves.T
            np.divide(reached, reached @ ones, out=backward[earlier])
        return forward, backward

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
