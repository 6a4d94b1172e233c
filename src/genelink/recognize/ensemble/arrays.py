"""Array types, and a hash table that looks up many keys at once."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

_FIBONACCI = np.uint64(0x9E3779B97F4A7C15)


class KeyIndex:
    """Finds the positions of distinct integer keys, several times faster than a binary search."""

    def __init__(self, keys: Ints) -> None:
        bits = (3 * len(keys) // 2 + 1).bit_length()
        self._shift = np.uint64(64 - bits)
        # Linear probing, laid out in one pass: each key takes its home slot or the next free one.
        homes = self._homes(keys)
        order = np.argsort(homes)
        rank = np.arange(len(keys))
        slots = np.maximum.accumulate(homes[order] - rank) + rank
        self._positions = np.full(max(1 << bits, slots.max(initial=0)) + 2, -1, np.int32)
        self._positions[slots] = order
        self._keys = np.append(keys, -1)

    def _homes(self, keys: Ints) -> Ints:
        return (keys.astype(np.uint64) * _FIBONACCI >> self._shift).view(np.int64)

    def find(self, keys: Ints) -> Ints:
        """Each key's position, or -1."""
        slots = self._homes(keys)
        found = self._positions[slots]
        pending = np.flatnonzero((found >= 0) & (self._keys[found] != keys))
        while len(pending):
            slots[pending] += 1
            found[pending] = probe = self._positions[slots[pending]]
            pending = pending[(probe >= 0) & (self._keys[probe] != keys[pending])]
        return found
