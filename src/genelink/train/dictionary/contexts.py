"""FCG's class-distinguishing features: context patterns, and a context classifier's scores."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_selection import chi2
from sklearn.svm import LinearSVC

from genelink.ragged import Array
from genelink.train.dictionary.examples import Labelled, is_nested, uses
from genelink.train.dictionary.stream import BREAK, REACH, Stream

PATTERNS = 150
"""On each side."""
_QUANTILES = (0.2, 0.4, 0.6, 0.75, 0.85, 0.92, 0.96, 0.985)
BINS = len(_QUANTILES) + 1

LEFT_PATTERNS = slice(0, PATTERNS)
RIGHT_PATTERNS = slice(PATTERNS, 2 * PATTERNS)
SCORES = slice(2 * PATTERNS, 2 * PATTERNS + 3 * BINS)
"""The bins of the classifier's score on the left context, on the right one and on both."""
COLUMNS = SCORES.stop

_LEFT, _RIGHT = range(2)
Context = tuple[str, ...]
"""The terms on one side of a phrase in lower case, the nearest first."""


class Contexts:
    """Learns which contexts tell names from other phrases."""

    def __init__(self, sentences: Sequence[Labelled], barriers: Set[str], seed: int) -> None:
        sides: tuple[list[Context], list[Context]] = [], []
        labels = []
        for sentence in sentences:
            padded = [BREAK] * REACH + [term.lower() for term in sentence.terms] + [BREAK] * REACH
            for use in uses(sentence, barriers):
                if use.is_name or not is_nested(use, sentence):
                    sides[_LEFT].append(tuple(reversed(padded[use.start : use.start + REACH])))
                    sides[_RIGHT].append(tuple(padded[use.stop + REACH : use.stop + 2 * REACH]))
                    labels.append(use.is_name)
        self.patterns = [_choose_patterns(contexts, labels) for contexts in sides]

        vectorizer = DictVectorizer()
        features = vectorizer.fit_transform(
            {
                f"{side} {at} {term}": 1
                for side in (_LEFT, _RIGHT)
                for at, term in enumerate(p[side])
            }
            for p in zip(*sides, strict=True)
        )
        svm = LinearSVC(C=0.02, dual=True, random_state=seed).fit(narrow(features), labels)
        self.weights = dict(zip(vectorizer.feature_names_, svm.coef_[0].tolist(), strict=True))
        on_left = np.array([name.startswith(str(_LEFT)) for name in vectorizer.feature_names_])
        left, right = features @ (svm.coef_[0] * on_left), features @ (svm.coef_[0] * ~on_left)
        self.edges = [np.quantile(scores, _QUANTILES) for scores in (left, right, left + right)]


def narrow(matrix: sparse.csr_array) -> sparse.csr_array:
    """LIBLINEAR takes a sparse matrix only with 32-bit indices."""
    matrix.indices, matrix.indptr = matrix.indices.astype("i4"), matrix.indptr.astype("i4")
    return matrix


def _choose_patterns(contexts: list[Context], labels: list[bool]) -> list[Context]:
    """The one or two nearest terms that chi-square ties most closely to the label."""
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform({c[0]: 1, f"{c[0]} {c[1]}": 1} for c in contexts)
    best = np.argsort(-chi2(features, labels)[0], kind="stable")[:PATTERNS]
    return [tuple(vectorizer.feature_names_[column].split(" ")) for column in best]


class ContextReader:
    """Finds those features around phrases of a stream."""

    def __init__(self, contexts: Contexts, stream: Stream) -> None:
        self._ids, self._edges = stream.ids, contexts.edges
        lower = [term.lower() for term in stream.terms]
        self._weights = [
            [
                np.array([contexts.weights.get(f"{side} {at} {t}", 0.0) for t in lower], np.float32)
                for at in range(REACH)
            ]
            for side in (_LEFT, _RIGHT)
        ]
        # A pattern's terms get small numbers, so that one table holds the patterns of a side.
        known = sorted({term for side in contexts.patterns for pattern in side for term in pattern})
        numbers = {term: number for number, term in enumerate(known, 1)}
        self._numbers = np.array([numbers.get(term, 0) for term in lower], np.int16)
        self._tables = np.full((2, 2, len(known) + 1, len(known) + 1), -1, np.int16)
        for side, patterns in enumerate(contexts.patterns):
            for column, pattern in enumerate(patterns, side * PATTERNS):
                self._tables[side, len(pattern) - 1][tuple(map(numbers.get, pattern))] = column

    def columns(self, starts: Array, size: int) -> Iterator[Array]:
        """For each kind of feature, its column at each phrase of `size` terms, or -1."""
        scores = []
        for side, nearest, step in ((_LEFT, starts - 1, -1), (_RIGHT, starts + size, 1)):
            terms = [self._ids[nearest + step * at] for at in range(REACH)]
            pair = self._numbers[terms[0]], self._numbers[terms[1]]
            yield from (table[pair] for table in self._tables[side])
            scores.append(sum(w[t] for w, t in zip(self._weights[side], terms, strict=True)))
        for kind, score in enumerate([*scores, sum(scores)]):
            bins = np.full(len(starts), SCORES.start + kind * BINS, np.int16)
            for edge in self._edges[kind].tolist():
                bins += score > edge
            yield bins
