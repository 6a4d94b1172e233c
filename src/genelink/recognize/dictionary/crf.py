"""The CRF at run time: CRFsuite's weights, summed in NumPy."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from genelink.cache import TextCache
from genelink.kb.arrays import load_array
from genelink.ragged import Array, bounds_of
from genelink.recognize.dictionary.features import (
    WINDOW,
    WordClasses,
    place_attributes,
    word_attributes,
)
from genelink.recognize.dictionary.sentence import Sentence
from genelink.recognize.dictionary.weights import Weights
from genelink.recognize.neural.crf import OUTSIDE, Chains

_FLOOR = 0.02


class Beliefs(NamedTuple):
    """The CRF's probabilities for one sentence."""

    spans: dict[tuple[int, int], float]
    """That a name runs from one word to another, inclusive."""
    in_name: list[float]
    """That each word is part of some name."""


class Crf:
    def __init__(self, weights: Weights, transitions: Array, classes: WordClasses) -> None:
        self._weights = weights
        self._transitions = transitions
        self._classes = classes
        self._windows = TextCache(self._window, 100_000)

    @classmethod
    def open(cls, folder: Path) -> Self:
        transitions = load_array(folder, "transitions")
        return cls(Weights.open(folder, "crf"), transitions, WordClasses.open(folder))

    def save(self, folder: Path) -> None:
        self._weights.save(folder, "crf")
        np.save(folder / "transitions.npy", self._transitions)
        self._classes.save(folder)

    def beliefs(self, sentences: Sequence[Sentence]) -> list[Beliefs]:
        lengths = [len(sentence.words) for sentence in sentences]
        owners = np.repeat(np.arange(len(sentences)), lengths)
        starts = bounds_of(lengths)[:-1]
        chains = Chains(self._scores(sentences, owners), self._transitions, starts)
        # Rounding hides the last bits, in which the sums may depend on the batch.
        in_name = np.split((1 - chains.marginals[:, OUTSIDE]).round(4), starts[1:])
        beliefs = [Beliefs({}, chances.tolist()) for chances in in_name]
        for first, last, _, chance in chains.spans(_FLOOR):
            owner = owners.item(first)
            start = starts.item(owner)
            beliefs[owner].spans[first - start, last - start] = round(chance, 4)
        return beliefs

    def _scores(self, sentences: Sequence[Sentence], owners: Array) -> Array:
        scores = self._sums([own for sentence in sentences for own in place_attributes(sentence)])
        windows = np.array([self._windows[w] for sentence in sentences for w in sentence.words])
        places = np.arange(len(owners))
        for column, offset in enumerate(WINDOW):
            others = (places + offset).clip(0, len(owners) - 1)
            inside = (others == places + offset) & (owners[others] == owners)
            scores += windows[others, column] * inside[:, None]
        return scores

    def _window(self, word: str) -> Array:
        return self._sums(word_attributes(word, self._classes))

    def _sums(self, groups: list[list[str]]) -> Array:
        """The tags' scores for each group of attributes. No group is empty."""
        values = self._weights.values[self._weights.find(chain.from_iterable(groups))]
        return np.add.reduceat(values, bounds_of(list(map(len, groups)))[:-1])
