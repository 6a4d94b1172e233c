"""A text with the analyses that several stages share, each made at most once."""

from __future__ import annotations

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
