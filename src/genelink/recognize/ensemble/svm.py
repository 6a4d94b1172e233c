"""An SVM with the kernel (x·z + 1)², held as explicit weights on pairs of dimensions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from genelink.recognize.ensemble.arrays import Floats, Ints, KeyIndex
from genelink.recognize.ensemble.features import ABSENT, SvmFeatures
from genelink.recognize.ensemble.observations import Observations

_ROWS_AT_ONCE = 256


class Pairs(NamedTuple):
    """The expansion of some rows that all have the same number of dimensions set."""

    rows: Ints
    keys: Ints
    values: Floats


def expand(windows: Ints, dimension_values: Floats) -> Iterator[Pairs]:
    """The map φ with φ(x)·φ(z) = (x·z + 1)²: all products of two dimensions, one a constant 1."""
    constant = len(dimension_values)
    values = np.append(dimension_values, np.float32(1))
    dimensions = np.sort(np.column_stack([windows, np.full(len(windows), constant)]), axis=1)
    sizes = np.count_nonzero(dimensions != ABSENT, axis=1)
    for size in np.unique(sizes).tolist():
        first, second, factors = _products(size)
        same_size = np.flatnonzero(sizes == size)
        for start in range(0, len(same_size), _ROWS_AT_ONCE):
            rows = same_size[start : start + _ROWS_AT_ONCE]
            present = dimensions[rows, -size:]
            keys = (present * len(values)).take(first, axis=1) + present.take(second, axis=1)
            x = values[present]
            yield Pairs(rows, keys, x.take(first, axis=1) * x.take(second, axis=1) * factors)


@cache
def _products(size: int) -> tuple[Ints, Ints, Floats]:
    first, second = np.triu_indices(size)
    return first, second, np.where(first == second, 1, np.sqrt(2)).astype(np.float32)


@dataclass(frozen=True)
class PairWeights:
    keys: Ints
    weights: Floats

    @cached_property
    def _table(self) -> tuple[KeyIndex, Floats]:
        return KeyIndex(self.keys), np.append(self.weights, 0).astype(np.float32)

    def margins(self, windows: Ints, dimension_values: Floats) -> Floats:
        index, weights = self._table
        margins = np.zeros(len(windows), np.float32)
        for rows, keys, values in expand(windows, dimension_values):
            margins[rows] = (weights[index.find(keys.ravel())].reshape(keys.shape) * values).sum(1)
        return margins


@dataclass(frozen=True)
class Svm:
    features: SvmFeatures
    pairs: PairWeights

    def margins(self, observations: Observations, targets: Ints) -> Floats:
        """Positive for each target word that is inside a name."""
        windows = self.features.windows(observations, targets)
        return self.pairs.margins(windows, self.features.dimension_values)
