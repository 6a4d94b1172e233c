"""A sentence as words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from genelink.text.parsed import ParsedText
from genelink.text.tokens import WORD


class Sentence(NamedTuple):
    words: list[str]
    offsets: list[tuple[int, int]]

    def place(self, first: int, last: int) -> tuple[int, int]:
        """The characters from one word to another, inclusive."""
        return self.offsets[first][0], self.offsets[last][1]


def read_sentences(parsed: ParsedText) -> Iterator[Sentence]:
    for start, end in parsed.sentences:
        if words := list(WORD.finditer(parsed.text, start, end)):
            yield Sentence([word[0] for word in words], [word.span() for word in words])
