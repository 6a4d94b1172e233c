"""Precision, recall and F1 of found documents against gold ones, paired by position.

Each metric keeps its counts by document, which is what the bootstrap resamples.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genelink.document import Document

Offsets = tuple[int, int]


class Intervals(NamedTuple):
    precision: tuple[float, float]
    recall: tuple[float, float]
    f1: tuple[float, float]


@dataclass(frozen=True, eq=False)
class Score:
    """A metric's result. Precision, recall and F1 run from 0 to 1."""

    counts: NDArray[np.int64]
    """One row of (tp, fp, fn) for each document."""
    averaged: bool = False
    """Average precision and recall over the documents, rather than pooling the counts."""

    @property
    def tp(self) -> int:
        return int(self.counts[:, 0].sum())

    @property
    def fp(self) -> int:
        return int(self.counts[:, 1].sum())

    @property
    def fn(self) -> int:
        return int(self.counts[:, 2].sum())

    @property
    def precision(self) -> float:
        return self._measure(self.counts)[0]

    @property
    def recall(self) -> float:
        return self._measure(self.counts)[1]

    @property
    def f1(self) -> float:
        return self._measure(self.counts)[2]

    def intervals(self, resamples: int = 1000, seed: int = 0) -> Intervals:
        """95% percentile intervals, from resampling the documents with replacement."""
        random, size = np.random.default_rng(seed), len(self.counts)
        samples = [
            self._measure(self.counts[random.integers(max(size, 1), size=size)])
            for _ in range(resamples)
        ]
        bounds = np.percentile(samples, [2.5, 97.5], axis=0).T
        return Intervals(*((float(low), float(high)) for low, high in bounds))

    def _measure(self, counts: NDArray[np.int64]) -> tuple[float, float, float]:
        if not len(counts):
            return 0.0, 0.0, 0.0
        tp, fp, fn = (counts if self.averaged else counts.sum(axis=0, keepdims=True)).T
        precision = float(np.mean(tp / np.maximum(tp + fp, 1)))
        recall = float(np.mean(tp / np.maximum(tp + fn, 1)))
        return precision, recall, 2 * precision * recall / (precision + recall or 1)


def spans(gold: Sequence[Document], found: Sequence[Document]) -> Score:
    """Exact spans of genes. Families count too if the gold labels don't tell them from genes."""
    families = families_are_genes(gold)
    return _compare(
        (span_set(g, families), span_set(f, families)) for g, f in zip(gold, found, strict=True)
    )


def spans_with_alternatives(gold: Sequence[Document], found: Sequence[Document]) -> Score:
    """BC2GM's official measure: a listed alternative stands for the gold spans that it overlaps."""
    rows = []
    for g, f in zip(gold, found, strict=True):
        expected = span_set(g, True)
        missed, wrong = unmatched_spans(expected, span_set(f, True), alternatives(g))
        rows.append((len(expected) - len(missed), len(wrong), len(missed)))
    return Score(_table(rows))


def spans_and_ids(gold: Sequence[Document], found: Sequence[Document]) -> Score:
    """(span, gene) pairs, so an enumeration counts once for each of its genes."""
    return _compare((_links(g), _links(f)) for g, f in zip(gold, found, strict=True))


def ids(
    gold: Sequence[Document], found: Sequence[Document], lexicon: Collection[int] | None = None
) -> Score:
    """(document, gene) pairs. Found genes outside `lexicon` are set aside, as in BC2GN."""
    return _compare(
        (id_set(g), {id for id in id_set(f) if lexicon is None or id in lexicon})
        for g, f in zip(gold, found, strict=True)
    )


def ids_averaged(
    gold: Sequence[Document], found: Sequence[Document], lexicon: Collection[int] | None = None
) -> Score:
    """As `ids`, with precision and recall averaged over the documents that have gold genes."""
    counts = ids(gold, found, lexicon).counts
    return Score(counts[counts[:, 0] + counts[:, 2] > 0], averaged=True)


def families_are_genes(gold: Iterable[Document]) -> bool:
    return all(mention.type == "Gene" for document in gold for mention in document.mentions)


def span_set(document: Document, families: bool) -> set[Offsets]:
    return {(m.start, m.end) for m in document.mentions if families or m.type == "Gene"}


def id_set(document: Document) -> set[int]:
    return {gene for _, _, gene in _links(document)}


def alternatives(document: Document) -> set[Offsets]:
    return set(document.extras.get("alternatives", ()))


def overlap(a: Offsets, b: Offsets) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def unmatched_spans(
    gold: Set[Offsets], found: Set[Offsets], allowed: Set[Offsets]
) -> tuple[set[Offsets], set[Offsets]]:
    """The gold spans that were missed, and the found spans that are wrong."""
    accepted = found & allowed
    missed = {span for span in gold - found if not any(overlap(span, a) for a in accepted)}
    return missed, set(found - gold - allowed)


def _links(document: Document) -> set[tuple[int, int, int]]:
    return {(m.start, m.end, g.id) for m in document.mentions if m.type == "Gene" for g in m.genes}


def _compare(pairs: Iterable[tuple[Set[object], Set[object]]]) -> Score:
    return Score(_table([(len(g & f), len(f - g), len(g - f)) for g, f in pairs]))


def _table(rows: list[tuple[int, int, int]]) -> NDArray[np.int64]:
    return np.array(rows, dtype=np.int64).reshape(-1, 3)
