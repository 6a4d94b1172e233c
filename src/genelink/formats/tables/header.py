"""The names that exports give their columns, and finding the header among a table's first rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Collection, Iterable, Sequence

HEAD_ROWS = 50
"""A title, a search query or empty rows may stand above the header."""
SEPARATORS = "\t,;|"

# In order of preference, without letter case, spaces or punctuation.
TEXT = ("text", "fulltext")
TITLE = ("title", "articletitle", "documenttitle", "primarytitle", "ti")
ABSTRACT = ("abstract", "abstractnote", "abstracttext", "ab")
EXCERPT = ("sentence", "excerpt")
OWN_ID = ("documentid", "docid", "id")
PMID = ("pmid", "pubmedid", "medlinepmid")
OTHER_ID = ("doi", "pmcid", "key", "pui", "eid", "accessionnumber")
TEXT_NAMES = frozenset({*TEXT, *TITLE, *ABSTRACT, *EXCERPT})
KNOWN_NAMES = TEXT_NAMES | {*OWN_ID, *PMID, *OTHER_ID}


def normal(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def find_header(rows: Sequence[Sequence[str]], names: Collection[str]) -> int | None:
    """The row that has one of these normalized names. A title above it may happen to, as well."""
    scores = [sum(len(cell) < 200 and normal(cell) in names for cell in row) for row in rows]
    found = [at for at, score in enumerate(scores) if score]
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    return max(found, key=lambda at: (scores[at], widths[at], -at), default=None)


def split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line]


def head_lines(head: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", head, maxsplit=HEAD_ROWS)[:HEAD_ROWS]


def find_separator(lines: Iterable[str], names: Collection[str]) -> str | None:
    """The one that splits a header, with some of these names, into the most columns."""
    best, most = None, 1
    for line in lines:
        for separator in SEPARATORS:
            cells = split(line, separator) if separator in line else []
            if len(cells) > most and any(len(c) < 200 and normal(c) in names for c in cells):
                best, most = separator, len(cells)
        if best:
            break
    return best
