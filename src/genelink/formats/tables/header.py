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
_ABSTRACT_LIKE = re.compile(r"abstract|summary|^(?:body|content|description|fulltext)$")
_CAPTION_CELLS = 2


def normal(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold() or name.strip()


def find_header(rows: Sequence[Sequence[str]], names: Collection[str]) -> int | None:
    """The row that has one of these normalized names.

    A caption above it may happen to as well, and so may a row below, such as one of type `gene`.
    """
    best, most, widest = None, 0, 0
    for at, row in enumerate(rows):
        if not (score := sum(len(cell) < 200 and normal(cell) in names for cell in row)):
            continue
        # Empty cells count, since R and pandas leave the first column's name out.
        width = max(number for number, cell in enumerate(row, 1) if cell.strip())
        may_be_caption = widest <= _CAPTION_CELLS
        if (score, width) > (most, widest) if may_be_caption else score > most and width > widest:
            best, most, widest = at, score, width
    return best


def may_name_abstract(name: str) -> bool:
    """For what stands beside a title under none of the usual names, such as `Abstract (EN)`."""
    return bool(_ABSTRACT_LIKE.search(normal(name)))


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
