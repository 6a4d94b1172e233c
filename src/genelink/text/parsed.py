"""A text with the analyses that several stages share, each made at most once."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property

from genelink.text.abbreviations import Abbreviation, find_abbreviations
from genelink.text.sentences import split_sentences


class ParsedText:
    def __init__(self, text: str) -> None:
        self.text = text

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
