"""Writing documents to a stream, a file or a folder, in any output format."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from genelink.document import Document
from genelink.errors import UsageError
from genelink.formats import jsonl, pubtator
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.output import is_stream, open_folder, open_output
from genelink.formats.source import plain_name
from genelink.formats.streams import COMPRESSIONS

Write = Callable[[Document], object]


class OutputFormat(NamedTuple):
    extensions: tuple[str, ...]
    """The first is the usual one."""
    media_type: str
    keeps_deletions: bool = False
    takes_facts: bool = True
    binary: bool = False


OUTPUT_FORMATS = {
    "jsonl": OutputFormat((".jsonl", ".ndjson"), "application/x-ndjson", keeps_deletions=True),
    "pubtator": OutputFormat((".pubtator",), "text/plain", takes_facts=False),
    "bioc-xml": OutputFormat((".bioc.xml", ".xml"), "application/xml", keeps_deletions=True),
    "bioc-json": OutputFormat((".bioc.json", ".json"), "application/json", keeps_deletions=True),
    "brat": OutputFormat((".brat.zip", ".brat"), "application/zip", takes_facts=False, binary=True),
    "parquet": OutputFormat(
        (".parquet",), "application/vnd.apache.parquet", keeps_deletions=True, binary=True
    ),
    "genes-csv": OutputFormat((".genes.csv",), "text/csv"),
    "genes-tsv": OutputFormat((".genes.tsv",), "text/tab-separated-values"),
    "csv": OutputFormat((".csv",), "text/csv"),
    "tsv": OutputFormat((".tsv",), "text/tab-separated-values"),
    "html": OutputFormat((".html", ".htm"), "text/html", takes_facts=False),
}
# The module whose `writer` writes each format, and any further arguments.
_WRITERS: dict[str, tuple[Any, ...]] = {
    "bioc-xml": ("bioc.xml_format",),
    "bioc-json": ("bioc.json_format",),
    "brat": ("brat",),
    "parquet": ("parquet",),
    "genes-csv": ("tables.writing", ",", True),
    "genes-tsv": ("tables.writing", "\t", True),
    "csv": ("tables.writing", ",", False),
    "tsv": ("tables.writing", "\t", False),
    "html": ("report",),
}


def format_of(path: Path) -> str | None:
    """The output format that a file's name asks for."""
    name = plain_name(path).name.lower()
    return next((f for f, kind in OUTPUT_FORMATS.items() if name.endswith(kind.extensions)), None)


def open_writer(
    stream: BinaryIO,
    format: str,
    provenance: Mapping[str, Any] | None = None,
    facts: GeneFacts | None = None,
) -> AbstractContextManager[Write]:
    """Gives a function that writes a document. Leaving ends the format, but not the stream."""
    stamp, known = provenance or {}, facts or GeneFacts()
    if format == "jsonl":
        return nullcontext(lambda doc: stream.write(jsonl.render(doc, stamp, known).encode()))
    if format == "pubtator":
        return nullcontext(lambda doc: stream.write(pubtator.render(doc).encode()))
    if format not in _WRITERS:
        raise UsageError(f"Unknown format {format!r}. Choose one of: {', '.join(OUTPUT_FORMATS)}.")
    module, *arguments = _WRITERS[format]
    writer = import_module(f"genelink.formats.{module}").writer(stream, stamp, known, *arguments)
    return cast(AbstractContextManager[Write], writer)


def is_folder_output(path: Path, format: str | None) -> bool:
    return format == "brat" and not is_stream(path) and path.suffix.lower() != ".zip"


@contextmanager
def open_file_writer(
    path: Path,
    format: str | None = None,
    provenance: Mapping[str, Any] | None = None,
    facts: GeneFacts | None = None,
) -> Iterator[Write]:
    """As `open_writer`, for a file that appears whole or not at all, or brat's folder.

    A name that ends in .gz, .bz2, .xz or .zst is compressed.
    """
    if not (format := format or format_of(path)):
        raise UsageError(f"The name {path} doesn't say which format to write.")
    with ExitStack() as stack:
        if is_folder_output(path, format):
            from genelink.formats.brat import folder_writer

            yield folder_writer(stack.enter_context(open_folder(path)))
            return
        stream = stack.enter_context(open_output(path)).buffer
        for compression in COMPRESSIONS:
            if path.suffix.lower() == compression.extension:
                stream = stack.enter_context(compression.open(stream, "wb"))
        yield stack.enter_context(open_writer(stream, format, provenance, facts))


def write_documents(
    documents: Iterable[Document],
    path: str | Path,
    format: str | None = None,
    *,
    provenance: Mapping[str, Any] | None = None,
    facts: GeneFacts | None = None,
) -> None:
    """Write a file in the format given, or else in that of its name."""
    with open_file_writer(Path(path), format, provenance, facts) as write:
        for document in documents:
            write(document)
