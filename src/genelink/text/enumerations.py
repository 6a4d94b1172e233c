"""Several names written as one: `Smad1/3/5`, `claudin-1 to claudin-4`, `B1 and B2 receptors`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from genelink.text.keys import DASHES, GREEK, ROMAN

MAX_RANGE = 20
_MAX_LENGTH = 200

GREEK_LETTER = "|".join([*GREEK.values(), *GREEK])
_PIECE = re.compile(rf"\d+|(?:{GREEK_LETTER})(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
SEPARATOR = r"\s*(?:,\s*(?:(?:and|or)\s)?|/|&|\s(?:and/or|and|or)\s)\s*"
_VARIANT_PATTERN = (
    rf"[{DASHES}]?(?:(?:{GREEK_LETTER}|[IVX]{{2,4}}|[A-Za-z])\d{{0,2}}"
    rf"|\d{{1,3}}(?:(?:{GREEK_LETTER}|[A-Za-z])\d{{0,2}})?)(?![^\W_])"
)
"""What tells the members of a series apart: `2`, `-9`, `1A1`, `B`, `II`, `beta2`."""
THROUGH = r"\s+(?:to|through)\s+"

_SEPARATOR, _VARIANT = re.compile(SEPARATOR), re.compile(_VARIANT_PATTERN)
_RANGE = re.compile(
    rf"(.*?[^\W\d]\W?)(\d{{1,4}}|(?<![A-Z])[A-Z])(?:(?:{THROUGH}|\s?[{DASHES}]\s?)(?:\1|[{DASHES}])?)"
    r"(\d{1,4}|[A-Z])(\s.*)?"
)
_NOISE = re.compile(r"\s*\([^()]{2,12}\)(?=[\s,-]|$)|\b(?:isoforms?|subunits?|subtypes|the)\s")
_PLURAL = re.compile(r"(?<=[a-zA-Z]{2}[^\Wsiu])s\b")


def expand_enumeration(name: str, is_known: Callable[[str], bool]) -> list[str]:
    """The names that this one lists, or none. Callers should try the whole name first.

    How much of the first and last items is shared can't be told from spelling alone, so
    `is_known` chooses among the readings.
    """
    if len(name) > _MAX_LENGTH or not (_SEPARATOR.search(name) or _RANGE.fullmatch(name)):
        return []
    plain = " ".join(_PLURAL.sub("", _NOISE.sub(" ", name)).split())
    items = [member for item in _SEPARATOR.split(plain) if item.strip() for member in _range(item)]
    if len(items) < 2:
        return []
    best: list[str] = []
    for reading in _readings(items):
        known = [member for member in dict.fromkeys(reading) if is_known(member)]
        if len(known) == len(items):
            return known
        best = max(best, known, key=len)
    return best if len(best) >= max(2, len(items) / 2) else []


def _range(item: str) -> list[str]:
    if found := _RANGE.fullmatch(item):
        stem, first, last, tail = found.groups("")
        if first.isdigit() and last.isdigit() and 0 < int(last) - int(first) < MAX_RANGE:
            return [f"{stem}{number}{tail}" for number in range(int(first), int(last) + 1)]
        if first.isalpha() and last.isalpha() and 0 < ord(last) - ord(first) < MAX_RANGE / 2:
            return [f"{stem}{chr(code)}{tail}" for code in range(ord(first), ord(last) + 1)]
    return [item]


def _readings(items: list[str]) -> Iterator[list[str]]:
    """Those that share the most come first, as `IL-1 and IL-6 receptors` are two receptors."""
    head, space, tail = items[-1].partition(" ")
    words = items[-1].split(" ")
    if not _VARIANT.fullmatch(items[-1]):
        kept = len(items[-2].split())
        splits = [(" ".join(words[:n]), " ".join(words[n:])) for n in (kept, 1, 2)]
        if dashed := re.fullmatch(rf"(\w+)[{DASHES}](\D.*)", items[-1]):
            splits.append((dashed[1], dashed[2]))
        for last, shared in dict.fromkeys(splits):
            if shared and not _VARIANT.fullmatch(shared):
                for reading in _with_stem([*items[:-1], last]):
                    yield [f"{member.strip(DASHES)} {shared}" for member in reading]
    yield from _with_stem(items)
    if space and _VARIANT.fullmatch(head) and not _VARIANT.fullmatch(tail):
        yield from _with_stem([*items[:-1], head])


def _with_stem(items: list[str]) -> Iterator[list[str]]:
    """A variant replaces as much of the last full name as it resembles."""
    members, stem = [items[0]], items[0]
    for item in items[1:]:
        if _VARIANT.fullmatch(item):
            members.append(_replace_end(stem, item.lstrip(DASHES)))
        else:
            members.append(stem := item)
    if not _VARIANT.fullmatch(members[0]) or all(map(_VARIANT.fullmatch, items)):
        yield members
    if members == items and " " in items[0]:
        shared = items[0].rsplit(" ", 1)[0]
        yield [items[0], *(f"{shared} {item}" for item in items[1:])]


def _replace_end(name: str, variant: str) -> str:
    """`CYP1A1` and `2` give `CYP1A2`; `CYP1A1` and `2B6` give `CYP2B6`."""
    pieces, wanted = list(_PIECE.finditer(name)), _PIECE.findall(variant)
    if not pieces or not wanted:
        return variant
    alike = [piece for piece in pieces if piece[0].isdigit() == wanted[0].isdigit()]
    count = sum(piece.isdigit() == wanted[0].isdigit() for piece in wanted)
    replaced = alike[-count] if len(alike) >= count else pieces[-1]
    start = replaced.start()
    word = replaced[0].lower()
    if not (word.isdigit() or word in ROMAN or re.fullmatch(GREEK_LETTER, word)):
        start = replaced.end() - 1  # The last letter alone varies, as in `RhoA/B` or `CDKA/B`.
    return name[:start] + variant
