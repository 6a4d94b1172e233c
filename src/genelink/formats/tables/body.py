"""A table's header, and the sound rows below it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import chain, islice

from genelink.formats.source import Source
from genelink.formats.tables import cells, header
from genelink.formats.tables.rows import Row, Table

_NUMBER = re.compile(r"[1-9][0-9]{0,4}")


def is_position(column: str) -> bool:
    return bool(_NUMBER.fullmatch(column))


class Body:
    def __init__(self, table: Table, source: Source, names: Collection[str]) -> None:
        """Looks for a header with one of these normalized names."""
        self._table, self._source = table, source
        self._rest = (row for row in table.rows if row.fault or any(map(str.strip, row.cells)))
        self.head = list(islice(self._rest, header.HEAD_ROWS))
        """The first rows that aren't empty, from below the header if there is one."""
        self.columns: list[str] = []
        at = header.find_header([row.cells for row in self.head], names)
        if at is not None:
            self.take_header(at)

    def take_header(self, at: int) -> None:
        self.columns = [name.strip() for name in self.head[at].cells]
        self.head = self.head[at + 1 :]

    def position(self, *names: str) -> int | None:
        """Of the first of these columns that the table has, by its name or its number from 1."""
        known = [header.normal(name) for name in self.columns]
        for name in names:
            if name in self.columns:
                return self.columns.index(name)
            if header.normal(name) in known:
                return known.index(header.normal(name))
            if is_position(name) and int(name) <= self.width:
                return int(name) - 1
        return None

    @property
    def width(self) -> int:
        return len(self.columns) or max((len(row.cells) for row in self.head), default=0)

    def describe(self) -> str:
        widest = max((row.cells for row in self.head[:5]), key=len, default=[])
        names = [name[:40] for name in self.columns or widest if name]
        return ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")

    def rows(self, last_needed: int) -> Iterator[Row]:
        """Rows as wide as the table. The others are reported."""
        width, ours = self.width, self.columns[:1] == [cells.FIRST_COLUMN]
        for row in chain(self.head, self._rest):
            if fault := row.fault or self._misfit(row, width, last_needed):
                self.skip(row, fault)
                continue
            values = row.cells[:width] + [""] * (width - len(row.cells))
            if values != self.columns:  # joining exports repeats the header
                yield Row(row.number, list(map(cells.restore, values)) if ours else values)

    def skip(self, row: Row, reason: str) -> None:
        self._source.skip(row.number, reason, self._table.unit)

    def _misfit(self, row: Row, width: int, last_needed: int) -> str | None:
        if not self._table.delimited:
            return None
        count = len(row.cells)
        if any(map(str.strip, row.cells[width:])):
            return f"the row has {count} cells, not {width}. Quote cells that hold the separator."
        if count < width and (row.cut or count <= last_needed):
            return f"the row has only {count} of {width} cells, so it is cut short or no record."
        return None
