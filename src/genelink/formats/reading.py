"""Reading a stream, a file, an archive or a folder, whatever its format."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path, PurePath
from typing import cast

from genelink.document import Document
from genelink.errors import UsageError
from genelink.extras import MissingExtraError
from genelink.formats import archives
from genelink.formats.detect import binary_format, detect
from genelink.formats.source import Reporter, Source, UnreadableError, open_input, refuse
from genelink.formats.tables.column import Cell, column_cells

# Each format's module, its function and any further argument. Modules are imported when needed.
_READERS = {
    "text": ("plain", "read"),
    "jsonl": ("jsonl", "read"),
    "json": ("json_file", "read"),
    "pubtator": ("pubtator", "read"),
    "pubmed": ("pubmed", "read"),
    "jats": ("jats", "read"),
    "bioc-xml": ("bioc.xml_format", "read"),
    "bioc-json": ("json_file", "read"),
    "medline": ("citations", "read_medline"),
    "ris": ("citations", "read_ris"),
    "csv": ("tables.documents", "read", "csv"),
    "tsv": ("tables.documents", "read", "tsv"),
    "xlsx": ("tables.documents", "read", "xlsx"),
    "parquet": ("parquet", "read"),
    "brat": ("brat", "read"),
    "pdf": ("pdf", "read"),
}
INPUT_FORMATS = tuple(_READERS)
_SEARCHED_FOR = ("pubmed", "jats", "bioc-xml", "medline", "ris")
"""Their readers pass over whatever stands between records, which might be the whole file."""
_ARCHIVES = ("tar", "zip")
_NO_DOCUMENTS = frozenset(
    ".md5 .conf .jpg .jpeg .gif .png .tif .tiff .eps .svg .mp4 .mov .avi .dtd".split()
)
"""Checksums, brat's settings and a paper's figures, which lie beside documents."""


def read(source: Source, format: str | None = None) -> Iterator[Document]:
    """Stream a source's documents, recognizing its format unless one is given."""
    if format and format not in _READERS:
        raise UsageError(f"Unknown format {format!r}. Choose one of: {', '.join(_READERS)}.")
    kind = binary_format(source) if format else detect(source)
    if kind in _ARCHIVES:
        return _read_archive(source, kind, format)
    if format in _SEARCHED_FOR and source.head.strip():
        return _insisting(source, format)
    return _read_as(source, format or kind or "text")


def read_documents(
    path: str | Path,
    format: str | None = None,
    *,
    report: Reporter = refuse,
    max_length: int | None = None,
    encoding: str | None = None,
    text_columns: str | Sequence[str] = (),
    id_column: str | None = None,
) -> Iterator[Document]:
    """Stream the documents of a file or a folder, with their gene labels as their mentions.

    A malformed record raises InputError, unless `report` takes it. `extras` may hold `entities`
    (labels of other types), `relations`, `misplaced` (labels whose offsets don't give their text)
    and `fields` (a record's metadata, or its other columns).
    """
    path = Path(path)
    columns = (text_columns,) if isinstance(text_columns, str) else tuple(text_columns)
    for file in files_in(path) if path.is_dir() else [path]:
        try:
            with open_input(file) as stream:
                source = Source(
                    stream,
                    str(file),
                    report,
                    max_length,
                    encoding=encoding,
                    text_columns=columns,
                    id_column=id_column,
                    path=file,
                )
                yield from read(source, format)
        except UnreadableError as error:
            if file == path:
                raise
            report(error.record)


def read_column(
    path: str | Path,
    column: str | None = None,
    *,
    usual_names: Sequence[str] = (),
    encoding: str | None = None,
    report: Reporter = refuse,
) -> Iterator[Cell]:
    """As `column_cells`, for a file."""
    with open_input(Path(path)) as stream:
        source = Source(stream, str(path), report, encoding=encoding)
        yield from column_cells(source, column, usual_names)


def files_in(folder: Path) -> list[Path]:
    """The files that may hold documents, at any depth, in the order of their names."""

    def fail(error: OSError) -> None:
        raise UnreadableError(error.filename, f"cannot be read: {error.strerror}.") from error

    files, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        real = os.path.realpath(parent)
        folders[:] = [] if real in seen else sorted(name for name in folders if name[0] != ".")
        if real not in seen:
            files += [Path(parent, name) for name in names if may_hold_documents(name)]
        seen.add(real)
    return without_brat_twins(sorted(file for file in files if file.is_file() or not file.exists()))


def without_brat_twins(files: Sequence[Path]) -> list[Path]:
    """NAME.ann is read with NAME.txt, so it is left out where that is listed too."""
    texts = {file for file in files if file.suffix == ".txt"}
    return [f for f in files if f.suffix != ".ann" or f.with_suffix(".txt") not in texts]


def may_hold_documents(name: str) -> bool:
    path = PurePath(name)
    hidden = any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)
    return not hidden and path.suffix.lower() not in _NO_DOCUMENTS


def _read_as(source: Source, format: str) -> Iterator[Document]:
    if format in _ARCHIVES:
        raise source.unreadable("this archive is empty, or lies within another. Unpack it first.")
    module, function, *arguments = _READERS[format]
    try:
        reader = getattr(import_module(f"genelink.formats.{module}"), function)
    except MissingExtraError as error:
        raise source.unreadable(str(error)) from error
    return cast(Iterator[Document], reader(source, *arguments))


def _insisting(source: Source, format: str) -> Iterator[Document]:
    empty = True
    for document in _read_as(source, format):
        empty = False
        yield document
    if empty and detect(source) != format:
        raise source.unreadable(f"it holds no {format} record. Leave its format to be recognized.")


def _read_archive(archive: Source, kind: str, format: str | None) -> Iterator[Document]:
    for member in archives.zip_members(archive) if kind == "zip" else archives.tar_members(archive):
        if not may_hold_documents(member.name):
            continue
        try:
            source = archive.beside(member.open(), f"{archive.name}/{member.name}")
            source.open_twin = member.open_twin
            yield from _read_as(source, format or detect(source))
        except UnreadableError as error:
            archive.report(error.record)
