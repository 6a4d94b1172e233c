"""A table as input: each row is a document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from genelink.document import Document
from genelink.formats.citations import pmid_in
from genelink.formats.labels import citation
from genelink.formats.passages import from_columns
from genelink.formats.source import Source
from genelink.formats.tables import header
from genelink.formats.tables.body import Body, is_position
from genelink.formats.tables.rows import Table, tables_of

_ID = re.compile(r"(?:PMC|PMID:?)?\d+")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")
_GROUPED_DIGITS = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")
_NO_VALUE = frozenset({"NA", "N/A", "NaN", "nan", "NULL", "#N/A", "[No abstract available]"})


def read(source: Source, format: str) -> Iterator[Document]:
    return from_tables(source, tables_of(source, format, _wanted(source) | header.KNOWN_NAMES))


def from_tables(source: Source, tables: Iterable[Table]) -> Iterator[Document]:
    """Sheets with no column of text are passed over, if another has one."""
    found, columns = False, ""
    for table in tables:
        body = Body(table, source, _wanted(source))
        if layout := _Layout.of(body, source):
            found = True
            yield from layout.documents()
        columns = columns or body.describe()
    if not found and columns:
        wanted = ", ".join(source.text_columns) or "text, title or abstract"
        raise source.unreadable(
            f"this table has no column called {wanted}. Name the one to annotate with "
            f"--text-column. Its columns are: {columns}."
        )


def _wanted(source: Source) -> frozenset[str]:
    named = frozenset(header.normal(name) for name in source.text_columns if not is_position(name))
    return named or header.TEXT_NAMES


class _Layout:
    """Which columns hold the text and the ID."""

    def __init__(self, body: Body, source: Source, texts: list[int], cited: bool = False) -> None:
        self._body, self._source, self._texts, self._cited = body, source, texts, cited
        chosen = [source.id_column] if source.id_column else header.OWN_ID + header.PMID
        self._ids = [at for name in chosen if (at := body.position(name)) is not None]
        if source.id_column and not self._ids:
            raise source.unreadable(
                f"this table has no column called {source.id_column}. "
                f"Its columns are: {body.describe()}."
            )
        if not self._ids and not body.columns and 0 not in texts:
            self._ids = [0]
        others = () if source.id_column else header.OTHER_ID
        self._other_ids = [at for name in others if (at := body.position(name)) is not None]
        self._pmid = body.position(*header.PMID)
        self._notes = None if source.id_column else body.position("extra")  # Zotero's PMID

    @classmethod
    def of(cls, body: Body, source: Source) -> _Layout | None:
        numbered = [bool(row.cells and _ID.fullmatch(row.cells[0].strip())) for row in body.head]
        if source.text_columns:
            if not body.columns and body.head and not numbered[0]:
                body.take_header(0)
            chosen = [at for name in source.text_columns if (at := body.position(name)) is not None]
            return cls(body, source, chosen) if len(chosen) == len(source.text_columns) else None
        if not body.columns:  # an ID and a text, or an ID, a title and an abstract
            worded = any(" " in row.cells[-1] for row in body.head if row.cells)
            plain = worded and numbered[0] and body.width in (2, 3)
            return cls(body, source, list(range(1, body.width)), body.width == 3) if plain else None
        title, abstract = body.position(*header.TITLE), body.position(*header.ABSTRACT)
        if (text := body.position(*header.TEXT)) is not None:
            return cls(body, source, [text])
        if title is not None and abstract is None:
            abstract = _unusual_abstract(body)
        if title is not None and abstract is not None:
            return cls(body, source, [title, abstract], cited=True)
        only = body.position(*header.ABSTRACT, *header.EXCERPT, *header.TITLE)
        return None if only is None else cls(body, source, [only])

    def documents(self) -> Iterator[Document]:
        body, source = self._body, self._source
        names = body.columns or [str(number + 1) for number in range(body.width)]
        kept = [(at, name) for at, name in enumerate(names) if name and at not in self._texts]
        for row in body.rows(min(self._texts)):
            texts = [_value(row.cells[at]) for at in self._texts]
            if self._cited:
                document = citation(texts[0].strip(), texts[1].strip(), None)
            else:
                document = from_columns(texts, [names[at] for at in self._texts])
            if fault := source.text_fault(len(document.text)):
                body.skip(row, fault)
                continue
            document.id = self._id(row.cells)
            if body.columns and (fields := {n: row.cells[at] for at, n in kept if row.cells[at]}):
                document.extras["fields"] = fields
            yield document

    def _id(self, cells: list[str]) -> str | None:
        noted = "" if self._notes is None else pmid_in(cells[self._notes]) or ""
        # Rayyan appends the fields that it doesn't know to the one before them.
        others = (word for at in self._other_ids for word in cells[at].split()[:1])
        values = [*(cells[at] for at in self._ids), noted, *others]
        id = next(filter(None, (_value(value.strip()) for value in values)), None)
        is_pmid = self._pmid is not None and id == cells[self._pmid].strip()
        if id and is_pmid and _GROUPED_DIGITS.fullmatch(id):
            return re.sub(r"\D", "", id)  # a spreadsheet showed it with thousands
        whole = id and _WHOLE_NUMBER.fullmatch(id)  # pandas writes a column with gaps as floats
        return whole[1] if whole else id


def _unusual_abstract(body: Body) -> int | None:
    """It must hold words, unlike `Abstract URL` or `Has abstract`."""
    for at, name in enumerate(body.columns):
        cells = (row.cells[at].strip() for row in body.head if at < len(row.cells))
        if header.may_name_abstract(name) and any(" " in cell for cell in cells):
            return at
    return None


def _value(cell: str) -> str:
    return "" if cell in _NO_VALUE else cell
