"""Which of a document's abbreviations a name stands under."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from genelink.document import Span
from genelink.text.parsed import ParsedText

_NOISE = re.compile(r"(?<!\d)[\W_]+|[\W_]+(?!\d)")


class Definition(NamedTuple):
    short_form: str
    long_form: str
    is_name: bool
    """Whether a recognized span lies in the long form."""


def spelling(name: str) -> str:
    """Letter case is kept, since `SOX9` and `Sox9` may be two species' genes."""
    letters = name if name.isalnum() else _NOISE.sub("", name)
    return letters.lower() if len(letters) > 7 else letters


class Definitions:
    def __init__(self, parsed: ParsedText, spans: Sequence[Span]) -> None:
        self._by_short: dict[str, list[tuple[int, Definition]]] = {}
        self._by_long: dict[str, Definition] = {}
        if not parsed.abbreviations:
            return
        text, ending_at = parsed.text, {span.end: span for span in spans}
        firm_ends = sorted(span.end for span in spans if not span.tentative)
        same: dict[tuple[str, str], Definition] = {}
        for short, (start, end), _ in parsed.abbreviations:
            span = ending_at.get(end)
            is_name = bisect_right(firm_ends, start) < bisect_left(firm_ends, end + 1)
            found = Definition(
                text[slice(*short)], text[span.start if span else start : end], is_name
            )
            keys = spelling(found.short_form), spelling(found.long_form)
            found = same.setdefault(keys, found)
            self._by_short.setdefault(keys[0], []).append((min(short[0], start), found))
            if span and short[1] in ending_at:
                self._by_long.setdefault(keys[1], found)

    def of(self, key: str, offset: int) -> Definition | None:
        """By a name's `spelling`: for a short form, the last one before it, or else the first."""
        if definitions := self._by_short.get(key):
            earlier = bisect_right(definitions, offset, key=lambda pair: pair[0])
            return definitions[max(earlier - 1, 0)][1]
        return self._by_long.get(key)
