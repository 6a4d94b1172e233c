"""One column of a table, or a plain list."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from genelink.formats.detect import binary_format, marked_format
from genelink.formats.source import Source
from genelink.formats.tables import header
from genelink.formats.tables.body import Body, is_position
from genelink.formats.tables.rows import tables_of


class Cell(NamedTuple):
    row: int
    """The number of its line, or of its row in a workbook or a Parquet file."""
    value: str
    """Without white space around it. A workbook's date is written as 2024-09-02."""


def column_cells(
    source: Source, column: str | None = None, usual_names: Sequence[str] = ()
) -> Iterator[Cell]:
    """The cells that aren't empty, from a CSV, TSV, xlsx or Parquet table or a list of lines.

    `column` is a name, or a number from 1. Without it, the first of `usual_names` that the header
    has is read, or else the only column. A header is known by holding one of those names.
    """
    format = binary_format(source) or marked_format(source)
    format = format or ("tsv" if source.extension == ".tsv" else "csv")
    if format not in ("csv", "tsv", "xlsx", "parquet"):
        raise source.unreadable(
            f"this is no list or table, but {format}. Give a text, CSV, xlsx or Parquet file."
        )
    wanted = [column] if column else usual_names
    names = {
        header.normal(n) for n in ([column] if column and not is_position(column) else usual_names)
    }
    columns = ""
    for table in tables_of(source, format, names):
        body = Body(table, source, names)
        if format == "parquet" and not body.columns:
            body.take_header(0)
        at = body.position(*wanted)
        if at is None and not column:
            filled = {n for row in body.head for n, cell in enumerate(row.cells) if cell.strip()}
            at = filled.pop() if len(filled) == 1 else None
            if at is None and len(body.head) == 1 and not body.columns:  # a list on one line
                for row in body.rows(0):
                    yield from (Cell(row.number, c.strip()) for c in row.cells if c.strip())
                return
        if at is not None:
            cells = (Cell(row.number, row.cells[at].strip()) for row in body.rows(at))
            yield from (cell for cell in cells if cell.value)
            return
        columns = columns or body.describe()
    if columns:
        problem = f"no column called {column}" if column else "several columns"
        raise source.unreadable(
            f"this table has {problem}. Choose one by its name or its number: {columns}."
        )
