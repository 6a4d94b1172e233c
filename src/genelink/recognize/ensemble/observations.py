"""What the classifiers see of each word, as columns of integer codes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from genelink.recognize.ensemble.arrays import Ints
from genelink.recognize.ensemble.orthography import orthographic_class

Words = Sequence[str]

UNKNOWN, BEYOND_SENTENCE, FIRST_CODE = 0, 1, 2
CACHED_WORDS = 1 << 14
_FAMILIARITY_BOUNDS = (1, 3, 10)
_TOPIC_BOUNDS = (-0.3, -0.15, 0.0, 0.2, 0.4, 0.6, 0.8)
_LETTER_KINDS = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10
)
_LONG_RUN = re.compile(r"(.)\1{4,}")
_RUN = re.compile(r"(.)\1+")
_NUMBER = re.compile(r"[0-9]+")
_LETTERS = re.compile(r"[a-z]{2,}")


def _stem(word: str) -> str:
    return match[0] if (match := _LETTERS.search(word.lower())) else ""


# The name classifiers use the first three; the rest let the POS taggers guess at unseen words.
ATTRIBUTES: dict[str, Callable[[str], str]] = {
    "word": str,
    "lower": str.lower,
    "orthography": orthographic_class,
    "outline": lambda word: _RUN.sub(r"\1", word.translate(_LETTER_KINDS)),
    "shape": lambda word: _LONG_RUN.sub(r"\1\1\1\1\1", word.translate(_LETTER_KINDS)),
    "pattern": lambda word: _NUMBER.sub("0", word),
    "stem": _stem,
    "head": lambda word: word.lower().partition("-")[0],
    "tail": lambda word: word.lower().rpartition("-")[2],
    "prefix2": lambda word: word[:2].lower(),
    "prefix3": lambda word: word[:3].lower(),
    "prefix4": lambda word: word[:4].lower(),
    "suffix1": lambda word: word[-1:],
    "suffix2": lambda word: word[-2:],
    "suffix3": lambda word: word[-3:],
    "suffix4": lambda word: word[-4:],
}


@dataclass(frozen=True)
class Observations:
    """The words of several sentences, end to end."""

    words: list[str]
    lengths: Ints
    columns: dict[str, Ints]

    @cached_property
    def sentence(self) -> Ints:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def position(self) -> Ints:
        return np.arange(len(self.words)) - (np.cumsum(self.lengths) - self.lengths)[self.sentence]

    def shifted(self, values: Ints, offset: int, fill: int = BEYOND_SENTENCE) -> Ints:
        """For each word, the value `offset` words further on in its sentence."""
        if not offset:
            return values
        target = self.position + offset
        inside = target >= 0 if offset < 0 else target < self.lengths[self.sentence]
        return np.where(inside, np.roll(values, -offset), fill)

    def with_pos(self, tags: Ints) -> Observations:
        return replace(self, columns={**self.columns, "pos": tags + FIRST_CODE})


class Vocabulary:
    """Numbers the values that each attribute takes on the training words."""

    def __init__(self, counts: Mapping[str, Sequence[int]]) -> None:
        """For each word, how many training sentences hold it: without a name, and with one."""
        self.counts = counts
        self._codes = [
            (attribute, numbered(map(attribute, counts), FIRST_CODE))
            for attribute in ATTRIBUTES.values()
        ]
        self._encode = lru_cache(CACHED_WORDS)(self._encode_word)

    def _encode_word(self, word: str) -> bytes:
        row = [codes.get(attribute(word), UNKNOWN) for attribute, codes in self._codes]
        return np.array([*row, *self.counts.get(word, (0, 0))], np.int32).tobytes()

    def observe(self, sentences: Sequence[Words], own_counts: Ints | int = 0) -> Observations:
        """Training sentences give their own share of each word's counts, so as to look like new."""
        words = list(chain.from_iterable(sentences))
        rows = np.frombuffer(b"".join(map(self._encode, words)), np.int32)
        rows = rows.reshape(-1, len(ATTRIBUTES) + 2)
        columns = dict(zip(ATTRIBUTES, rows[:, :-2].T.copy(), strict=True))
        observations = Observations(words, np.array([*map(len, sentences)], np.int64), columns)
        without, with_name = (rows[:, -2:] - own_counts).T
        columns["familiarity"] = np.digitize(without + with_name, _FAMILIARITY_BOUNDS) + FIRST_CODE
        # Whether the sentence reads like those that have names: its words' mean log odds.
        sentence = observations.sentence
        odds = np.bincount(sentence, np.log((with_name + 1) / (without + 1)))[sentence]
        topic = np.digitize(odds / observations.lengths[sentence], _TOPIC_BOUNDS)
        columns["topic"] = topic + FIRST_CODE
        return observations


def numbered(values: Iterable[str], first: int = 0) -> dict[str, int]:
    return {value: code for code, value in enumerate(dict.fromkeys(values), first)}
