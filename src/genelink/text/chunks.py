"""Many texts as arrays of their chunks, which stand between white space, and of their words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from genelink.ragged import Array, Ints, bounds_of
from genelink.text.parsed import ParsedText
from genelink.text.spellings import FactLists, Spellings, current_spellings
from genelink.text.tokens import WORD

_IS_VISIBLE = np.array([not chr(code).isspace() for code in range(0x3002)])


def _split(spellings: Spellings, chunks: list[str]) -> tuple[Array, list[int]]:
    words = list(map(WORD.findall, chunks))
    return spellings.numbers(chain.from_iterable(words)), list(map(len, words))


_WORDS = FactLists(_split, np.zeros(0, np.int32))


class Chunks:
    """The texts lie end to end, with a space before each, and offsets count from the first."""

    def __init__(self, texts: Sequence[ParsedText]) -> None:
        self._texts = texts
        self.spellings = current_spellings()
        split = [text.chunks(self.spellings) for text in texts]
        self.numbers = np.concatenate(split or [np.zeros(0, np.int64)])
        self.text_bounds = bounds_of([len(numbers) for numbers in split])
        """Which chunks each text has."""
        self.words, self.word_bounds = _WORDS.of(self.spellings, self.numbers)
        """The words' numbers, and which words each chunk has."""

    @property
    def text_word_bounds(self) -> Ints:
        return self.word_bounds[self.text_bounds]

    @cached_property
    def origins(self) -> Ints:
        """The offset of each text, and lastly one past them all."""
        return bounds_of([len(text.text) + 1 for text in self._texts])

    @cached_property
    def starts(self) -> Ints:
        """The offset of each chunk."""
        joined = " ".join(["", *(text.text for text in self._texts)])
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
        visible = _IS_VISIBLE.take(codes, mode="clip")
        return (visible[1:] > visible[:-1]).nonzero()[0]
