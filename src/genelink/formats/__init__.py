"""Reading and writing documents."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from genelink.document import Document
from genelink.formats import jsonl, plain, pubtator
from genelink.formats.detect import detect
from genelink.formats.labels import Entity
from genelink.formats.source import BadRecord, Reporter, Source, open_input, refuse

__all__ = ["READERS", "RENDERERS", "BadRecord", "Entity", "Source", "read", "read_documents"]

Renderer = Callable[[Document, Mapping[str, Any]], str]

READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "text": plain.read,
    "jsonl": jsonl.read,
    "pubtator": pubtator.read,
}
RENDERERS: dict[str, Renderer] = {"jsonl": jsonl.render, "pubtator": pubtator.render}


def read(source: Source, format: str | None = None) -> Iterator[Document]:
    """Stream a source's documents, recognizing its format unless one is given."""
    return READERS[format or detect(source)](source)


def read_documents(
    path: str | Path,
    format: str | None = None,
    *,
    report: Reporter = refuse,
    max_length: int | None = None,
) -> Iterator[Document]:
    """Stream a file's documents, with its gene and family labels as their mentions.

    A malformed record raises InputError, unless `report` takes it. `extras` may hold `entities`
    (labels of other types), `relations`, `misplaced` (labels whose offsets don't give their text)
    and `fields` (a JSON record's other fields).
    """
    with open_input(Path(path)) as stream:
        yield from read(Source(stream, str(path), report, max_length), format)
