"""Passages of like length, laid side by side as the network's input."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genelink.recognize.neural.features import Ints, Passage


def group_by_length(passages: Sequence[Passage], tokens: int) -> Iterator[list[int]]:
    """Indexes of passages that fill about this many tokens each, padding included."""
    group: list[int] = []
    for index in sorted(range(len(passages)), key=lambda index: len(passages[index])):
        if group and (len(group) + 1) * len(passages[index]) > tokens:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


class Batch:
    """Tokens are listed flat, passage after passage; index arrays give every other layout."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.lengths = np.array([len(passage) for passage in passages])
        self.offsets = self.lengths.cumsum() - self.lengths
        self.size = int(self.lengths.sum())
        self.sentence_starts = np.concatenate(
            [p.sentence_starts + offset for p, offset in zip(passages, self.offsets, strict=True)]
        )

    def _joined(self, field: str) -> NDArray[Any]:
        return np.concatenate([getattr(passage, field) for passage in self.passages])

    def inputs(self, vectors: NDArray[np.int8]) -> dict[str, NDArray[Any]]:
        """Word vectors are looked up here, so that processes share one memory-mapped copy."""
        ids = self._joined("ids")
        lanes = len(self.lengths)
        lane = np.repeat(np.arange(lanes), self.lengths)
        first, length = self.offsets[lane], self.lengths[lane]
        position = np.arange(self.size) - first
        # Both directions are padded at their ends, where padding cannot reach a real token.
        steps = np.minimum(np.arange(self.lengths.max())[:, None], self.lengths - 1)
        first_use = self._joined("first_use") + first

        def neighbours(distance: int) -> Ints:
            offsets = np.clip(position[:, None] + (-distance, 0, distance), 0, length[:, None] - 1)
            return np.asarray(offsets + first[:, None])

        return {
            "vectors": vectors.take(ids[:, :2], axis=0),
            "hashes": ids[:, 2:].astype(np.int64),
            "flags": np.unpackbits(self._joined("flags"), axis=1),
            "forward_order": self.offsets + steps,
            "backward_order": self.offsets + self.lengths - 1 - steps,
            "forward_slot": position * lanes + lane,
            "backward_slot": (length - 1 - position) * lanes + lane,
            "first_use": first_use,
            "use_share": (1 / np.bincount(first_use)[first_use, None]).astype(np.float32),
            "definition": self._joined("definition") + first,
            "near": neighbours(1),
            "far": neighbours(2),
        }
