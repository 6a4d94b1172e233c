"""A text with the analyses that several stages share, each made at most once."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from typing import TYPE_CHECKING

from genelink.text.abbreviations import Abbreviation, find_abbreviations
from genelink.text.sentences import split_sentences

if TYPE_CHECKING:
    from genelink.ragged import Ints
    from genelink.text.spellings import Spellings


class ParsedText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._chunks: tuple[Spellings, Ints] | None = None

    def chunks(self, spellings: Spellings) -> Ints:
        """The numbers of the strings that stand between its white space."""
        if self._chunks is None or self._chunks[0] is not spellings:
            self._chunks = spellings, spellings.numbers(self.text.split())
        return self._chunks[1]

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return split_sentences(self.text)

    @cached_property
    def abbreviations(self) -> list[Abbreviation]:
        return find_abbreviations(self.text)

    def abbreviations_within(self, start: int, end: int) -> list[Abbreviation]:
        """The definitions whose parentheses open in this range."""
        first, last = (
            bisect_left(self.abbreviations, offset, key=lambda found: found.parenthesis[0])
            for offset in (start, end)
        )
        return self.abbreviations[first:last]
