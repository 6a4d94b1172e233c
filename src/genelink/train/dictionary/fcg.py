"""The SVM on feature coupling generalization (FCG): it judges a name by its company in text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from genelink.ragged import Array
from genelink.recognize.dictionary.names import Terms, entry_key
from genelink.train.dictionary.contexts import (
    LEFT_PATTERNS,
    RIGHT_PATTERNS,
    SCORES,
    narrow,
)
from genelink.train.dictionary.couplings import Couplings
from genelink.train.dictionary.examples import Example

_DEGREE_SCALE = 10
_PRIOR_USES = 2
_USE_LEVELS = 8


def coupling_degrees(counts: sparse.csr_array, uses: Array) -> sparse.csr_array:
    """log(n(x, y) + 1) / (log(n(x) + 1) log(n(y) + 1)), and 0 where x and y never meet."""
    degrees = counts.log1p()
    phrases = np.repeat(np.log1p(uses), np.diff(counts.indptr))
    degrees.data /= phrases * np.log1p(counts.sum(axis=0))[counts.indices]
    return degrees


def _describe(counts: sparse.csr_array) -> sparse.csr_array:
    """Each phrase's coupling degrees, its share of uses in each score bin, and its commonness.

    A last, empty row stands for any phrase that the text lacks.
    """
    binned = counts[:, SCORES]
    uses = binned.sum(axis=1) / 3
    shares = sparse.diags_array(1 / (uses + _PRIOR_USES)) @ binned
    levels = np.log2(uses).astype(int).clip(max=_USE_LEVELS - 1)
    commonness = sparse.eye_array(_USE_LEVELS, format="csr", dtype=np.float32)[levels]
    degrees = coupling_degrees(counts, uses) * _DEGREE_SCALE
    table = sparse.hstack([degrees, shares, commonness], format="csr")
    table.resize(table.shape[0] + 1, table.shape[1])
    return table


def _parts(terms: Terms) -> tuple[Terms, ...]:
    """The example-distinguishing features: a lone term, or a name and its boundary n-grams."""
    if len(terms) == 1:
        return terms, (), (), (), (), ()
    pairs = (terms[:2], terms[-2:]) if len(terms) > 2 else ((), ())
    return (), terms, terms[:1], terms[-1:], *pairs


class FcgSvm:
    def __init__(self, couplings: Couplings, examples: Sequence[Example], seed: int) -> None:
        self._rows = couplings.rows
        table = _describe(couplings.counts)
        # A name's first terms go with the patterns on their left, and its last with the right.
        every = np.arange(table.shape[1])
        left, right = np.delete(every, RIGHT_PATTERNS), np.delete(every, LEFT_PATTERNS)
        columns = every, every, left, right, left, right
        rows, lengths = self._find(example.terms for example in examples)
        blocks = [table[rows[:, part]][:, kept] for part, kept in enumerate(columns)]
        blocks.append(sparse.eye_array(_USE_LEVELS, format="csr")[lengths])
        svm = LinearSVC(C=0.3, dual=True, tol=0.1, random_state=seed)
        svm.fit(narrow(sparse.hstack(blocks, format="csr")), [e.is_name for e in examples])

        *by_part, by_length = np.split(svm.coef_[0], np.cumsum([len(kept) for kept in columns]))
        weights = np.zeros((table.shape[1], len(columns)), np.float32)
        for part, kept in enumerate(columns):
            weights[kept, part] = by_part[part]
        self._by_part = table @ weights
        self._by_length = by_length + svm.intercept_[0]

    def margins(self, names: Iterable[Terms]) -> Array:
        rows, lengths = self._find(names)
        by_part = np.take_along_axis(self._by_part, rows, axis=0)
        return np.asarray(by_part.sum(axis=1) + self._by_length[lengths])

    def _find(self, names: Iterable[Terms]) -> tuple[Array, Array]:
        row, absent = self._rows.get, len(self._rows)
        found: list[int] = []
        lengths = []
        for terms in names:
            found += [row(entry_key(part), absent) if part else absent for part in _parts(terms)]
            lengths.append(min(len(terms), _USE_LEVELS) - 1)
        return np.array(found, int).reshape(-1, 6), np.array(lengths, int)
