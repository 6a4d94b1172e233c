"""Training of the SVM: liblinear, on the kernel's explicit expansion."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from genelink.recognize.ensemble.arrays import Bools, Floats, Ints, KeyIndex
from genelink.recognize.ensemble.features import SvmFeatures
from genelink.recognize.ensemble.observations import Observations
from genelink.recognize.ensemble.svm import PairWeights, Svm, expand

COST = 0.004
_FIRST_SAMPLE = 30_000
_ROUNDS = 3
_NEAR_MARGIN = 1.15
_MIN_PAIR_COUNT = 2
_LEAST_WEIGHT = 1.5 * COST
"""Just over what one support vector can give a pair. Four fifths of the weights are smaller."""


def train_svm(features: SvmFeatures, observations: Observations, inside: Bools, seed: int) -> Svm:
    """Most words lie far outside the margin, so each round fits only those found near it."""
    windows = features.windows(observations, np.arange(len(inside)))
    values = features.dimension_values
    working = np.random.default_rng(seed).permutation(len(inside))[:_FIRST_SAMPLE]
    pairs = fit_pairs(windows[working], values, inside[working], seed)
    near = np.zeros(len(inside), bool)
    for _ in range(_ROUNDS - 1):
        near |= pairs.margins(windows, values) * np.where(inside, 1, -1) < _NEAR_MARGIN
        pairs = fit_pairs(windows[near], values, inside[near], seed)
    kept = np.abs(pairs.weights) > _LEAST_WEIGHT
    return Svm(features, PairWeights(pairs.keys[kept], pairs.weights[kept].astype(np.float16)))


def fit_pairs(windows: Ints, values: Floats, inside: Bools, seed: int) -> PairWeights:
    blocks = list(expand(windows, values))
    keys = np.concatenate([block.keys.ravel() for block in blocks])
    distinct, counts = np.unique(keys, return_counts=True)
    distinct = distinct[counts >= _MIN_PAIR_COUNT]
    columns = KeyIndex(distinct).find(keys)
    ends = np.cumsum(np.concatenate([[b.keys.shape[1]] * len(b.rows) for b in blocks]))
    data = np.concatenate([block.values.ravel() for block in blocks]) * (columns >= 0)
    matrix = csr_matrix((data, columns.clip(0), np.append(0, ends).astype(np.int32)))
    matrix.eliminate_zeros()
    labels = inside[np.concatenate([block.rows for block in blocks])]
    # The kernel's constant dimension serves as the intercept.
    svm = LinearSVC(C=COST, loss="hinge", fit_intercept=False, tol=0.1, random_state=seed)
    weights = svm.fit(matrix, labels).coef_[0]
    return PairWeights(distinct[weights != 0], weights[weights != 0].astype(np.float32))
