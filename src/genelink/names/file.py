"""Reads a file of names to add or to block. docs/own-data.md describes it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from genelink.errors import InputError, UsageError
from genelink.formats.detect import binary_format
from genelink.formats.source import Source, open_input
from genelink.formats.tables import header
from genelink.formats.tables.rows import Row, tables_of
from genelink.kb.history import WITHDRAWN
from genelink.kb.store import GeneTable
from genelink.names.dates import symbols_behind
from genelink.names.lookup import Lookup, gene_id_in
from genelink.names.own import OwnName, OwnNames
from genelink.text.keys import name_key

_MAX_NAME_LENGTH = 200
_COLUMNS = (
    "alias aliases labalias synonym synonyms nickname name labname ourname term text mention "
    "genename".split(),
    "geneid geneids ncbigeneid ncbigene ncbiid entrezgeneid entrezid entrez id identifier "
    "officialsymbol genesymbol symbol gene genes target".split(),
    "species organism taxon taxid taxonid".split(),
    "action block blocked".split(),
)
"""What a header may call each field of an `_Entry`, in order of preference."""
_BLOCK = frozenset("- block blocked ignore exclude remove none".split())
_YES, _NO = frozenset("yes y true x 1".split()), frozenset(["", *"add no n false 0".split()])
_BLOCKED_NAME = re.compile(r"(?:[-!]|(?i:block|ignore|exclude)[:\s]\s*)(\w.*)")
# One space may divide two words, unless the second could be a name's own number.
_TYPED = re.compile(r"\s*(?:[-=]>|→|=|:\s)\s*|\s{2,}"), re.compile(r"\s(?!\d\d?$)")
_BETWEEN_GENES = re.compile(r"\s*[;,|]\s*")
_EXAMPLE = "Write a name and its gene, as in `Foo1,7157` or `Foo1,TP53`, or `Foo1,block`."


class _Entry(NamedTuple):
    name: str
    genes: str = ""
    species: str = ""
    action: str = ""


class _Problem(Exception):
    """Why a row can't be used."""


def read_own_names(path: Path, table: GeneTable) -> OwnNames:
    """Any bad row stops the reading, since going on would give answers that the user ruled out."""
    resolver = _Resolver(table)
    names: dict[str, tuple[int, ...]] = {}
    for place, readings in _rows(path):
        try:
            for name, gene_ids in resolver.first_sound(readings):
                names[name] = resolver.joined(name, names.get(name, gene_ids), gene_ids)
        except _Problem as problem:
            raise InputError(f"{path}, {place}: {problem}") from problem
    return OwnNames(OwnName(*pair) for pair in names.items())


def _rows(path: Path) -> Iterator[tuple[str, list[_Entry]]]:
    """Each row's place, and the ways in which it can be read."""
    with open_input(path) as stream:
        source = Source(stream, str(path))
        format = binary_format(source)
        if format in ("xlsx", "parquet"):
            for table in tables_of(source, format, ()):
                rows = [_checked(source, row, table.unit) for row in table.rows]
                yield from _entries([(row.number, [row.cells]) for row in rows], table.unit)
        elif format:
            raise source.unreadable("this is no list of names. Give a text, CSV or xlsx file.")
        else:
            rows = [_checked(source, Row(x.number, [x.content], x.fault), "line") for x in source]
            yield from _entries([(row.number, _splits(row.cells[0])) for row in rows], "line")


def _checked(source: Source, row: Row, unit: str) -> Row:
    if row.fault:
        source.skip(row.number, row.fault, unit)
    return row


def _splits(line: str) -> list[list[str]]:
    """The cells of a line under each separator that it has, the likeliest first."""
    splits = [header.split(line, separator) for separator in "\t,;|" if separator in line]
    line = header.split(line.strip(), "\0")[0] if line.strip() else ""
    typed, spaced = (pattern.split(line) for pattern in _TYPED)
    splits.insert("\t" in line, typed)
    if len(spaced) == 2 and not _BLOCKED_NAME.fullmatch(line):
        splits.append(spaced)
    return [cells for cells in splits if len(cells) > 1] or [[line]]


def _entries(
    rows: list[tuple[int, list[list[str]]]], unit: str
) -> Iterator[tuple[str, list[_Entry]]]:
    columns = None
    for at, (_, splits) in enumerate(rows[: header.HEAD_ROWS]):
        if columns := next(filter(None, map(_header_columns, splits)), None):
            rows = rows[at + 1 :]
            break
    for number, splits in rows:
        splits = [[cell.strip() for cell in cells] for cells in splits]
        if not any(splits[0]) or splits[0][0].startswith("#"):
            continue
        if columns is None:
            yield f"{unit} {number}", [_without_header(cells) for cells in splits]
        elif not any(map(_header_columns, splits)):  # joining files repeats the header
            cells_by_column = (dict(enumerate(cells)) for cells in splits)
            entries = [_Entry(*(cells.get(at, "") for at in columns)) for cells in cells_by_column]
            yield f"{unit} {number}", entries


def _header_columns(cells: list[str]) -> list[int] | None:
    """Where each field is, or -1."""
    known = [header.normal(cell) for cell in cells]
    columns = [next((known.index(n) for n in names if n in known), -1) for names in _COLUMNS]
    return columns if columns[0] >= 0 and max(columns[1], columns[3]) >= 0 else None


def _without_header(cells: list[str]) -> _Entry:
    name, *rest = [cell for cell in cells if cell] or [""]
    if rest and (name.isdecimal() or name.lower() in _BLOCK):
        name, rest[0] = rest[0], name
    return _Entry(name, "".join(rest[:1]), ", ".join(rest[1:]))


class _Resolver:
    def __init__(self, table: GeneTable) -> None:
        self._table, self._lookup = table, Lookup(table)

    def first_sound(self, readings: list[_Entry]) -> list[OwnName]:
        problems = []
        for entry in readings:
            try:
                return self._resolve(entry)
            except _Problem as problem:
                problems.append(problem)
        raise problems[0]

    def joined(self, name: str, old: tuple[int, ...], new: tuple[int, ...]) -> tuple[int, ...]:
        """A name may have a row for each species."""
        if old == new:
            return old
        if not (old and new) or self._taxa(old) & self._taxa(new):
            raise _Problem(
                f"an earlier row gives {name!r} another meaning. Keep one or, if the name means "
                "several genes at once, list them in one cell, as in 672;675."
            )
        return old + new

    def _taxa(self, gene_ids: tuple[int, ...]) -> set[int]:
        return set(self._table.taxa[self._table.ids.searchsorted(gene_ids)].tolist())

    def _resolve(self, entry: _Entry) -> list[OwnName]:
        name, action = entry.name, entry.action.lower()
        if action not in _BLOCK | _YES | _NO:
            raise _Problem(f"the action {entry.action!r} is neither add nor block.")
        gene_ids: list[int] = []
        if not entry.genes and (marked := _BLOCKED_NAME.fullmatch(name)):
            name = marked[1]
        elif action in _NO and entry.genes.lower() not in _BLOCK:
            genes = list(filter(None, _BETWEEN_GENES.split(entry.genes)))
            if not genes:
                raise _Problem(f"{name[:80]!r} has no gene. {_EXAMPLE}")
            rows = [row for gene in genes for row in self._rows(gene, entry.species)]
            gene_ids = list(dict.fromkeys(map(self._table.ids.item, rows)))
        return [OwnName(_checked_name(each), tuple(gene_ids)) for each in name.split("|")]

    def _rows(self, gene: str, species: str) -> list[int]:
        """A symbol with no species stands for its gene's orthologs too, that gene first."""
        table, lookup = self._table, self._lookup
        try:
            taxa = table.resolve_species([species]) if species else frozenset(table.table_taxa)
        except UsageError as error:
            raise _Problem(str(error)) from error
        if (number := gene_id_in(gene)) is not None:
            current = table.history.current(number)
            row = None if current == WITHDRAWN else table.row(current)
            if row is None or table.taxa.item(row) not in taxa:
                among = f" among the genes of {species}" if species else ""
                raise _Problem(f"the gene table has no gene with the ID {number}{among}.")
            return [row]
        entries = lookup.entries(gene, taxa)
        if not entries and (rows := lookup.cross_referenced(gene)):
            return rows
        official = lookup.official(gene, entries)
        rows = official or lookup.rows(entries)
        if not rows:
            raise _Problem(f"the gene table has no gene called {gene[:80]!r}. {_EXAMPLE}")
        rivals = {table.groups.item(row) for row in rows}
        if len(rivals) > 1 and (species or not official):
            listed = ", ".join(f"{table.symbol(row)} ({table.ids[row]})" for row in rows[:5])
            raise _Problem(f"{gene!r} may mean {listed}. Write the ID of the one that you mean.")
        return rows[:1] if species else lookup.with_orthologs(rows[0])


def _checked_name(spelling: str) -> str:
    name = " ".join(spelling.split())
    key = name_key(name)
    if name[:1].isdigit() and symbols_behind(name) is not None:
        raise _Problem(
            f"a spreadsheet seems to have turned a name into the date {name}. Retype it."
        )
    if not key or key.isdigit() or len(name) > _MAX_NAME_LENGTH:
        raise _Problem(
            f"{name[:80]!r} can't be a name: it needs a Latin or Greek letter, and at most "
            f"{_MAX_NAME_LENGTH} characters."
        )
    return name
