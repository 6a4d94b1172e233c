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
# Up to the last punctuation mark, unclosed bracket or blank line. The class in front is for speed.
_CLAUSE = re.compile(
    r"(?s).*[.;:!?(\[\n](?:(?<=[.;:!?])\s|(?<=\s[(\[])(?![^()\[\]]*[)\]])|(?<=\n)\s*\n)"
)
# Up to 14 characters in one or two words, with a letter, and no comparison or percentage.
_SHORT_FORM = re.compile(r"(?s)(?=.{2,14}$)(?=.*[^\W\d_])[^\W_][^\s=<>%]*(?:\s+[^\s=<>%]+)?\s*")
_INITIALS = re.compile(r"[^\W\d_]+|\d+")
_FUNCTION_WORDS = frozenset("a an and as at by for from in is of on or the to was with".split())
_MAX_LONG_LENGTH = 150
_AS_LATIN = str.maketrans({letter: name[0] for letter, name in GREEK.items()} | {"ς": "s"})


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
        inside, before = text[start:end], _clause_before(text, parenthesis.start())
        phrase = text[slice(*before)]
        if length := _long_form_length(inside, phrase):
            long = before[1] - length, before[1]
            found.append(Abbreviation((start, end), long, parenthesis.span()))
        elif phrase and not (word := phrase.rsplit(None, 1)[-1]).islower():
            inside = inside.rstrip()
            if inside and _long_form_length(word, inside) == len(inside):
                short, long = (before[1] - len(word), before[1]), (start, start + len(inside))
                found.append(Abbreviation(short, long, parenthesis.span()))
    return found


def _clause_before(text: str, end: int) -> tuple[int, int]:
    """Without the white space at its end."""
    start = max(0, end - _MAX_LONG_LENGTH)
    if clause := _CLAUSE.match(text, start, end):
        start = clause.end()
    while 0 < start < end and text[start - 1 : start + 1].isalnum():  # not within a word
        start += 1
    return start, start + len(text[start:end].rstrip())


def _long_form_length(short: str, phrase: str) -> int:
    """The length of the run of words, ending with the last, that spells the short form; or 0."""
    if not _SHORT_FORM.fullmatch(short):
        return 0
    letters = _folded("".join(filter(str.isalnum, short)))
    most = min(len(letters) + 5, 2 * len(letters))
    if len(split := phrase.rsplit(None, most)) > most:
        phrase = phrase[len(split[0]) :]
    for match in (_match_initials, _match_letters):
        if (start := match(phrase, letters)) is not None:
            long = phrase[start:]
            is_balanced = long.count("(") == long.count(")")
            if len(long) > len(short) and short not in long.split() and is_balanced:
                return len(long)
    return 0


def _folded(text: str) -> str:
    """In lower case and Latin letters, with every character in its place."""
    return text.lower() if text.isascii() else text.replace("İ", "I").lower().translate(_AS_LATIN)


def _match_initials(phrase: str, letters: str) -> int | None:
    """The last words' initials, in any order: `AT2R` may stand for `angiotensin II type 2 ...`."""
    pieces = [piece for piece in _INITIALS.finditer(phrase) if piece[0] not in _FUNCTION_WORDS]
    pieces = pieces[-len(letters) :]
    initials = _folded("".join([piece[0][0] for piece in pieces]))
    if initials == letters or (len(letters) > 2 and sorted(initials) == sorted(letters)):
        return pieces[0].start()
    return None


def _match_letters(phrase: str, letters: str) -> int | None:
    """From right to left; the first letter must begin a word, and not a function word."""
    folded, position = _folded(phrase), len(phrase)
    for letter in letters[:0:-1]:
        if (position := folded.rfind(letter, 0, position)) < 0:
            return None
    while (position := folded.rfind(letters[0], 0, position)) >= 0:
        begins_word = not phrase[position - 1 : position].isalnum()
        if begins_word and phrase[position:].split(None, 1)[0] not in _FUNCTION_WORDS:
            return position
    return None
