"""Sentence boundaries."""

from __future__ import annotations

import re
from collections.abc import Iterator

MAX_SENTENCE_LENGTH = 1200
"""Longer runs, such as tables of symbols, are cut, so that no cost grows with their square."""

_ABBREVIATED = [
    "et al",
    *"e.g i.e vs cf ca approx Fig fig Figs figs No no Ref ref Refs refs Dr St sp spp var".split(),
]
_UNLESS_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATED)
# A single line break is no boundary: text pasted from a PDF wraps in the middle of names.
_BOUNDARY = re.compile(
    r"[.!?\n]"  # With one class in front, the search skips ahead several times as fast.
    rf"""(?:(?<!\n){_UNLESS_ABBREVIATED}["'”’)\]]*\s+(?=["'“‘(\[]?(?:[A-ZΑ-Ωα-ω]|[a-z]{{1,3}}-?[A-Z0-9]))"""
    r"|(?<=\n)[^\S\n]*\n\s*)"
)
_LAST_BREAK = (re.compile(r"(?s).*[\n;,]"), re.compile(r"(?s).*\s"), re.compile(r"(?s).*\W"))


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Ranges that cover the text in order. Each keeps the white space that follows it."""
    sentences: list[tuple[int, int]] = []
    start = 0
    for boundary in _BOUNDARY.finditer(text):
        sentences.extend(_bounded(text, start, boundary.end()))
        start = boundary.end()
    sentences.extend(_bounded(text, start, len(text)))
    return sentences


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_SENTENCE_LENGTH:
        limit = start + MAX_SENTENCE_LENGTH
        breaks = (pattern.match(text, limit - 200, limit) for pattern in _LAST_BREAK)
        cut = next((found.end() for found in breaks if found), limit)
        yield start, cut
        start = cut
    if start < end:
        yield start, end
