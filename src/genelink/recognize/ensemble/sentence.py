"""Sentences cut into words as GENETAG cuts them, with each word's place in the text."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from genelink.recognize.ensemble.observations import CACHED_WORDS
from genelink.text.abbreviations import Abbreviation
from genelink.text.keys import fold

Range = tuple[int, int]

_ALNUM = r"(?:[^\W_]|[\u0300-\u036f])"
_HYPHEN = r"[\-‐‑–−]"
_PRIME = r"['’′]"
# Dashes, signs and primes stay within a word; any other mark, the dot included, stands alone.
_WORD = re.compile(
    rf"(?:{_HYPHEN}(?={_ALNUM}))?{_ALNUM}+"
    rf"(?:(?:[+⁺]*{_HYPHEN}|{_PRIME}{_HYPHEN}?|[+_&*\u00ad]){_ALNUM}+)*"
    rf"(?:[+⁺%]+|{_HYPHEN}|(?<=\d)(?<!\w\d){_PRIME})?"
    r"|[^\s\u200b-\u200f\ufeff]"
)
_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’′", "'") | {"“": '"', "”": '"'}
)


class Name(NamedTuple):
    """A run of a sentence's words."""

    start: int
    end: int
    score: float = 1.0


def overlapping(names: Iterable[Name], start: int, end: int) -> list[Name]:
    return [name for name in names if name.start < end and start < name.end]


class Sentence(NamedTuple):
    words: Sequence[str]
    offsets: Sequence[Range]
    """Where each word stands in the text."""
    abbreviations: Sequence[Abbreviation]
    """In words, not characters."""

    def is_attached(self, index: int) -> bool:
        """Whether a word follows the one before it with no space between."""
        return 0 < index < len(self.words) and self.offsets[index - 1][1] == self.offsets[index][0]


def tokenize(text: str, start: int, end: int, abbreviations: Iterable[Abbreviation]) -> Sentence:
    offsets = [word.span() for word in _WORD.finditer(text, start, end)]
    words = [text[first:last] for first, last in offsets]
    if not text[start:end].isascii():
        words = [word if word.isascii() else _in_ascii(word) for word in words]
    whole = (found for found in abbreviations if all(start <= a and b <= end for a, b in found))
    return Sentence(words, offsets, in_words(whole, offsets))


@lru_cache(CACHED_WORDS)
def _in_ascii(word: str) -> str:
    """The word as MEDLINE, and so the corpus, wrote it: `TNF‐α` becomes `TNF-alpha`."""
    letters = []
    for char in unicodedata.normalize("NFKD", word).translate(_PLAIN):
        if char.isascii():
            letters.append(char)
        elif unicodedata.category(char) not in ("Mn", "Cf"):
            letters.append(fold(char).strip())
    return "".join(letters) or word


def in_words(abbreviations: Iterable[Abbreviation], offsets: Sequence[Range]) -> list[Abbreviation]:
    def words_in(characters: Range) -> Range:
        first = bisect_right(offsets, characters[0], key=lambda word: word[1])
        return first, bisect_left(offsets, characters[1], key=lambda word: word[0])

    converted = (Abbreviation(*map(words_in, abbreviation)) for abbreviation in abbreviations)
    return [ranges for ranges in converted if all(start < end for start, end in ranges)]
