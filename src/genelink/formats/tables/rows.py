"""The rows of a table in any of its file formats, as text."""

from __future__ import annotations

import csv
import datetime
import json
import warnings
from collections import deque
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from genelink.errors import GenelinkError
from genelink.formats.source import Line, Source
from genelink.formats.tables import header

_REREAD_LINES = 100_000
"""Once open quotes have cost about this many lines read again, rows get one line each."""
_MAX_SHEET_ROWS = 1 << 20
_MAX_SHEET_INDEX = 1 << 30
"""Bytes of a workbook's shared strings or styles, which have to be held in memory."""


class Row(NamedTuple):
    number: int
    cells: list[str]
    fault: str | None = None
    cut: bool = False
    """The file ends in this row with no line ending."""


class Table(NamedTuple):
    rows: Iterator[Row]
    unit: str = "row"
    """What a row's number counts, for reports."""
    delimited: bool = False


def tables_of(source: Source, format: str, names: Collection[str]) -> Iterator[Table]:
    """A workbook has a table on each sheet. `names` are those that the header may have."""
    if format == "xlsx":
        yield from _sheets(source)
    elif format == "parquet":
        from genelink.formats import parquet

        yield of_parquet(parquet.open_table(source), source)
    else:
        rows = _Delimited(source, _separator(source, format, names))
        yield Table(iter(rows), "line", delimited=True)


def _separator(source: Source, format: str, names: Collection[str]) -> str | None:
    lines = header.head_lines(source.head)
    if found := header.find_separator(lines, names):
        return found
    filled = [line for line in lines if line.strip()]
    if header.find_header([header.split(line, ",") for line in filled[:3]], names) is not None:
        return None  # the header of a single column
    for separator in header.SEPARATORS:
        if filled and all(
            len(header.split(line, separator)) > 1 for line in filled[-5:-1] or filled
        ):
            return separator
    return "\t" if format == "tsv" else None


class _Delimited:
    """CSV and its kin. A quote that is never closed costs its own row, not those after it."""

    def __init__(self, source: Source, separator: str | None) -> None:
        self._source, self._lines = source, iter(source)
        self._separator = separator or "\0"  # no usable line holds one
        self._again: deque[Line] = deque()
        self._used: list[Line] = []
        self._reread = 0
        csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))

    def __iter__(self) -> Iterator[Row]:
        while first := self._next():
            cut = not first.text.endswith(("\n", "\r"))
            if first.text.startswith("```"):  # the fence of a Markdown block
                continue
            if '"' in first.text:
                yield self._quoted(first)
            else:
                yield Row(first.number, first.content.split(self._separator), first.fault, cut)

    def _next(self) -> Line | None:
        return self._again.popleft() if self._again else next(self._lines, None)

    def _feed(self, line: Line | None) -> Iterator[str]:
        length = 0
        while line and not self._source.record_fault(length):
            self._used.append(line)
            length += len(line.text)
            yield line.text if len(self._used) > 1 else line.text.removeprefix("\ufeff")
            if self._reread > _REREAD_LINES + 10 * line.number:
                return
            line = self._next()

    def _quoted(self, first: Line) -> Row:
        self._used = []
        reader = csv.reader(
            self._feed(first), delimiter=self._separator, strict=True, skipinitialspace=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            self._again.extendleft(reversed(self._used[1:]))
            self._reread += len(self._used) - 1
            if self._separator in "\t\0":  # such files often quote nothing
                return Row(first.number, first.content.split(self._separator), first.fault)
            fault = 'a quotation mark is not closed, or one within a cell is not doubled ("").'
            return Row(first.number, [], first.fault or fault)
        damage = next((line.fault for line in self._used if line.fault), None)
        return Row(first.number, cells, damage, not self._used[-1].text.endswith(("\n", "\r")))


def _sheets(source: Source) -> Iterator[Table]:
    import openpyxl

    try:
        for part in source.zip.infolist():
            if "worksheets/" not in part.filename and part.file_size > _MAX_SHEET_INDEX:
                raise source.unreadable("this workbook unpacks to over 1 GB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles, which don't matter here
            book = openpyxl.load_workbook(
                source.seekable, read_only=True, data_only=True, keep_links=False
            )
    except (GenelinkError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise source.unreadable(f"this Excel workbook is damaged: {error}") from error
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield Table(_sheet_rows(sheet), f"sheet {sheet.title}, row")


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some writers state them wrongly
    number = 0
    try:
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _MAX_SHEET_ROWS:
                raise ValueError("it has more rows than Excel allows.")
            yield Row(number, [unescape(as_text(value)) for value in values])
    except Exception as error:
        yield Row(number + 1, [], f"the sheet is damaged from here on: {error}")


def of_parquet(file: Any, source: Source) -> Table:
    from genelink.formats.parquet import records

    def rows() -> Iterator[Row]:
        yield Row(0, file.schema_arrow.names)
        for number, record in records(file, source):
            yield Row(number, [as_text(value) for value in record.values()])

    return Table(rows())


def as_text(value: object) -> str:
    """A date is written as 2024-09-02, and a whole number without a decimal point."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)
