"""Abbreviations that a text defines in parentheses, after Schwartz and Hearst (2003)."""

from __future__ import annotations

import re
from typing import NamedTuple

from genelink.text.keys import GREEK

_PARENTHESIS = re.compile(
    r"[(\[](?:(?<=\s.)|(?<=[a-z]{4}.)(?=[A-Z]{2}))((?:[^()\[\]]|\([^()]{1,20}\)){1,150})[)\]]"
)
_ASIDE = re.compile(r"[;,]\s")
_LEAD_IN = re.compile(r"(?:(?:also\s+)?(?:known\s+as|called|termed|named)|hereafter)\s+")
_CLAUSE = re.compile(r"(?s).*(?:[.;:!?]\s|\s[(\[](?![^()\[\]]*[)\]])|\n\s*\n)")
_WORD = re.compile(r"\S+")
_INITIALS = re.compile(r"[^\W\d_]+|\d+")
_FUNCTION_WORDS = frozenset("a an and as at by for from in is of on or the to was with".split())
_MAX_SHORT_LENGTH = 14
_MAX_LONG_LENGTH = 150
_AS_LATIN = str.maketrans({letter: name[0] for letter, name in GREEK.items()})


class Abbreviation(NamedTuple):
    """Where a short form and its long form stand, and the parentheses around the later one."""

    short: tuple[int, int]
    long: tuple[int, int]
    parenthesis: tuple[int, int]


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Definitions in either order: `long form (LF)` and `LF (long form)`."""
    found = []
    for parenthesis in _PARENTHESIS.finditer(text):
        start, end = parenthesis.span(1)
        if aside := _ASIDE.search(text, start, end):
            end = aside.start()
        if lead_in := _LEAD_IN.match(text, start, end):
            start = lead_in.end()
        before = _words_before(text, parenthesis.start())
        if not before:
            continue
        if long := _long_form(text, text[start:end], before):
            found.append(Abbreviation((start, end), long, parenthesis.span()))
            continue
        inside = [word.span() for word in _WORD.finditer(text, start, end)]
        long = _long_form(text, text[slice(*before[-1])], inside) if inside else None
        if long and long[0] == start and not text[slice(*before[-1])].islower():
            found.append(Abbreviation(before[-1], long, parenthesis.span()))
    return found


def _words_before(text: str, end: int) -> list[tuple[int, int]]:
    start = max(0, end - _MAX_LONG_LENGTH)
    if clause := _CLAUSE.match(text, start, end):
        start = clause.end()
    return [word.span() for word in _WORD.finditer(text, start, end)]


def _is_short_form(short: str) -> bool:
    return (
        2 <= len(short) <= _MAX_SHORT_LENGTH
        and len(short.split()) <= 2
        and short[0].isalnum()
        and any(map(str.isalpha, short))
        and not any(sign in short for sign in "=<>%")
    )


def _long_form(text: str, short: str, words: list[tuple[int, int]]) -> tuple[int, int] | None:
    """The run of words, ending with the last one, that spells the short form."""
    if not _is_short_form(short):
        return None
    letters = [char.lower().translate(_AS_LATIN) for char in short if char.isalnum()]
    words = words[-min(len(letters) + 5, 2 * len(letters)) :]
    end = words[-1][1]
    starts = _match_initials(text, letters, words), _match_letters(text, letters, words[0][0], end)
    for start in starts:
        if start is not None and end - start > len(short):
            long = text[start:end]
            if short not in long.split() and long.count("(") == long.count(")"):
                return start, end
    return None


def _match_initials(text: str, letters: list[str], words: list[tuple[int, int]]) -> int | None:
    """The last words' initials, in any order: `AT2R` may stand for `angiotensin II type 2 ...`."""
    pieces = [
        piece
        for piece in _INITIALS.finditer(text, words[0][0], words[-1][1])
        if piece[0] not in _FUNCTION_WORDS
    ][-len(letters) :]
    initials = [piece[0][0].lower().translate(_AS_LATIN) for piece in pieces]
    in_order = initials == letters
    if in_order or (len(letters) > 2 and sorted(initials) == sorted(letters)):
        return pieces[0].start()
    return None


def _match_letters(text: str, letters: list[str], start: int, end: int) -> int | None:
    """From right to left; the first letter must begin a word, and not a function word."""
    position = end
    for index in range(len(letters) - 1, -1, -1):
        while True:
            position -= 1
            if position < start:
                return None
            char = text[position].lower()
            if char != letters[index] and char.translate(_AS_LATIN) != letters[index]:
                continue
            if index or _begins_content_word(text, position, end):
                break
    return position


def _begins_content_word(text: str, position: int, end: int) -> bool:
    if position and text[position - 1].isalnum():
        return False
    return text[position:end].split()[0] not in _FUNCTION_WORDS
