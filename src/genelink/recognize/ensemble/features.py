"""The SVM's features: five kinds, at each position of a window of seven words."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, zip_longest

import numpy as np

from genelink.recognize.ensemble.arrays import Floats, Ints
from genelink.recognize.ensemble.observations import (
    CACHED_WORDS,
    FIRST_CODE,
    Observations,
    numbered,
)
from genelink.recognize.ensemble.orthography import orthographic_class, segment_classes

WINDOW = range(-3, 4)
SUFFIX_LENGTHS = (5, 4, 3)
ABSENT = -1


@dataclass(frozen=True)
class SvmFeatures:
    values: dict[str, float]
    """Every feature, as `kind=value`. A TW2 trigger is worth its tf-idf, and any other 1."""
    pos_tags: list[str]
    common_words: list[str]
    """Words such as `disease`, whose suffix is no sign of a name."""
    head_nouns: list[str]
    """The TW1 triggers, which share one feature."""

    @cached_property
    def _codes(self) -> dict[str, int]:
        return numbered(self.values)

    @cached_property
    def _word_codes(self) -> Callable[[str], list[int]]:
        return lru_cache(CACHED_WORDS)(lambda word: [self._codes[f] for f in self.of_word(word)])

    @cached_property
    def _bigram_codes(self) -> dict[tuple[str, ...], int]:
        context = [name.removeprefix("TW2=") for name in self.values if name.startswith("TW2=")]
        return {
            tuple(trigger.split()): self._codes[feature]
            for trigger in (*context, *self.head_nouns)
            if " " in trigger
            for feature in self._triggers(trigger)
        }

    def _triggers(self, phrase: str) -> Iterator[str]:
        if phrase in self.head_nouns:
            yield "TW1"
        if f"TW2={phrase}" in self.values:
            yield f"TW2={phrase}"

    def of_word(self, word: str) -> list[str]:
        """The features that a word has in any context."""
        lower = word.lower()
        names = [f"word={lower}", f"orthography={orthographic_class(word)}"]
        names += [f"segment={name}" for name in segment_classes(word)]
        names += self._triggers(lower)
        if lower not in self.common_words:
            suffixes = (f"suffix={suffix}" for suffix in suffixes_of(lower))
            names += [name for name in suffixes if name in self.values][:1]
        return [name for name in dict.fromkeys(names) if name in self.values]

    def of_words(self, observations: Observations) -> Ints:
        """A row of feature numbers for each word, padded with ABSENT."""
        distinct = numbered(observations.words)
        kinds = np.array([distinct[word] for word in observations.words])
        own = zip_longest(*map(self._word_codes, distinct), fillvalue=ABSENT)
        columns = [np.array(column)[kinds] for column in own]
        tags = np.array([self._codes.get(f"pos={tag}", ABSENT) for tag in self.pos_tags])
        pairs = pairwise(["", *map(str.lower, observations.words)])
        bigrams = np.array([self._bigram_codes.get(pair, ABSENT) for pair in pairs])
        bigrams[(observations.position == 0) | np.any([c == bigrams for c in columns], 0)] = ABSENT
        return np.stack([*columns, tags[observations.columns["pos"] - FIRST_CODE], bigrams], 1)

    def windows(self, observations: Observations, targets: Ints) -> Ints:
        """The dimensions that are set for each target word: a feature at a window position."""
        features = self.of_words(observations)
        everyone = np.arange(len(features))
        parts = []
        for place, offset in enumerate(WINDOW):
            neighbours = observations.shifted(everyone, offset, ABSENT)[targets]
            codes = features[neighbours]
            present = (codes != ABSENT) & (neighbours != ABSENT)[:, None]
            parts.append(np.where(present, codes + place * len(self.values), ABSENT))
        return np.hstack(parts)

    @cached_property
    def dimension_values(self) -> Floats:
        return np.tile(np.array(list(self.values.values()), np.float32), len(WINDOW))


def suffixes_of(word: str) -> list[str]:
    return [word[-length:] for length in SUFFIX_LENGTHS if len(word) > length and word.isalpha()]
