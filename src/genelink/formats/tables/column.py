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
    has is read, or else the only column or row. A header is known by holding one of those names.
    Every sheet of a workbook that has the column is read.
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
    bodies = [Body(table, source, names) for table in tables_of(source, format, names)]
    if format == "parquet" and not bodies[0].columns:
        bodies[0].take_header(0)
    bodies = [body for body in bodies if body.columns or body.head]
    found = [(body, [at]) for body in bodies if (at := body.position(*wanted)) is not None]
    if not found and not column:
        found = [(body, places) for body in bodies if (places := _bare_list(body))]
    if bodies and not found:
        problem = f"no column called {column}" if column else "several columns"
        raise source.unreadable(
            f"this table has {problem}. "
            f"Choose one by its name or its number: {bodies[0].describe()}."
        )
    for body, places in found:
        for row in body.rows(places[0]):
            yield from (Cell(row.number, cell) for at in places if (cell := row.cells[at].strip()))


def _bare_list(body: Body) -> list[int]:
    """The filled columns, if the table is only one column or only one row."""
    filled = {at for row in body.head for at, cell in enumerate(row.cells) if cell.strip()}
    return sorted(filled) if len(filled) == 1 or (len(body.head) == 1 and not body.columns) else []
