"""Passages of like length, laid side by side as the network's input."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genelink.ragged import bounds_of
from genelink.recognize.neural.features import Passage

_COLUMNS = attrgetter(*(field.name for field in fields(Passage)))
_NEIGHBOURS = np.arange(-2, 3)[:, None]


def group_by_length(passages: Sequence[Passage], tokens: int) -> Iterator[list[int]]:
    """Indexes of passages that fill about this many tokens each, padding included."""
    group: list[int] = []
    lengths = list(map(len, passages))
    for index in sorted(range(len(passages)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > tokens:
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
        self.offsets = bounds_of(self.lengths)[:-1]
        self.tokens = Passage(*map(np.concatenate, zip(*map(_COLUMNS, passages), strict=True)))
        """The passages' arrays end to end."""

    def inputs(self, vectors: NDArray[np.int8]) -> dict[str, NDArray[Any]]:
        """Word vectors are looked up here, so that processes share one memory-mapped copy."""
        tokens, lanes = self.tokens, len(self.lengths)
        lasts = self.offsets + self.lengths - 1
        lane = np.arange(lanes).repeat(self.lengths)
        first, own, last = self.offsets[lane], np.arange(len(lane)), lasts[lane]
        # Both directions are padded at their ends, where padding cannot reach a real token.
        steps = np.minimum(np.arange(self.lengths.max())[:, None], self.lengths - 1)
        first_use = tokens.first_use + first
        around = np.minimum(np.maximum(own + _NEIGHBOURS, first), last)
        return {
            "vectors": vectors.take(tokens.ids[:, :2], axis=0),
            "hashes": tokens.ids[:, 2:].astype(np.int64),
            "flags": np.unpackbits(tokens.flags).reshape(len(own), -1),
            "forward_order": self.offsets + steps,
            "backward_order": lasts - steps,
            "forward_slot": (own - first) * lanes + lane,
            "backward_slot": (last - own) * lanes + lane,
            "first_use": first_use,
            "use_share": (1 / np.bincount(first_use)[first_use]).astype(np.float32)[:, None],
            "definition": tokens.definition + first,
            "near": around[1:4].T.copy(),
            "far": around[::2].T.copy(),
        }
