"""A sentence's words, with what the dictionary and the text's abbreviations say of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from genelink.recognize.dictionary.dictionary import name_margin
from genelink.recognize.dictionary.entries import Entries, Match
from genelink.recognize.dictionary.lexical import LexicalSvm
from genelink.text.parsed import ParsedText
from genelink.text.tokens import WORD


class LongForm(NamedTuple):
    head: str
    margin: float


class Sentence(NamedTuple):
    words: list[str]
    offsets: list[tuple[int, int]]
    matches: list[Match]
    long_forms: dict[str, LongForm]
    """What the short forms that are defined anywhere in the text stand for."""

    def place(self, first: int, last: int) -> tuple[int, int]:
        return self.offsets[first][0], self.offsets[last][1]


def read_sentences(parsed: ParsedText, entries: Entries, lexical: LexicalSvm) -> Iterator[Sentence]:
    text = parsed.text
    long_forms = {}
    for abbreviation in parsed.abbreviations:
        short, long = text[slice(*abbreviation.short)], text[slice(*abbreviation.long)]
        long_forms[short] = LongForm(WORD.findall(long)[-1], name_margin(long, entries, lexical))
    for start, end in parsed.sentences:
        if offsets := [word.span() for word in WORD.finditer(text, start, end)]:
            words = WORD.findall(text, start, end)
            yield Sentence(words, offsets, entries.matches(words), long_forms)
