"""Index arithmetic for lists that lie end to end in one array."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Ints = NDArray[np.int64]


def bounds_of(lengths: Array | Sequence[int]) -> Ints:
    """Where each list begins, and lastly where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, out=bounds[1:], dtype=np.int64)
    return bounds


def slices(bounds: Ints) -> Iterator[slice]:
    return (slice(start, end) for start, end in pairwise(bounds.tolist()))


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, one after another."""
    bounds = bounds_of(lengths)
    return np.asarray((starts - bounds[:-1]).repeat(lengths) + np.arange(bounds[-1]))


def run_bounds(values: Array) -> Ints:
    """The bounds of the runs of equal values."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return changes.nonzero()[0]


def distinct(values: Ints) -> Ints:
    """Ascending. `np.unique` hashes, which takes several times as long."""
    ordered = np.sort(values)
    return ordered[run_bounds(ordered)[:-1]]


def tally(values: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    """Each list's distinct values in order, less negative ones; their counts; and new bounds."""
    owners = np.arange(len(bounds)) << 32
    keys = (owners[:-1].repeat(bounds[1:] - bounds[:-1]) + values)[values >= 0]
    keys.sort()
    runs = run_bounds(keys)
    keys = keys[runs[:-1]]
    return keys & 0xFFFFFFFF, runs[1:] - runs[:-1], keys.searchsorted(owners)
