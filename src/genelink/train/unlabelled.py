"""Readers of the unlabelled text."""

from __future__ import annotations

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genelink.document import Document


def _records(data: Path, pattern: str) -> Iterator[dict[str, Any]]:
    for path in sorted((data / "text").glob(pattern)):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)


def _pmid(record: dict[str, Any]) -> str | None:
    return str(record["pmid"]) if record["pmid"] else None


def abstracts(data: Path) -> Iterator[Document]:
    for record in _records(data, "abstracts-*.jsonl.xz"):
        title = record["title"] or ""
        yield Document(f"{title} {record['abstract']}", _pmid(record), title_end=len(title))


def paragraphs(data: Path) -> Iterator[Document]:
    for record in _records(data, "paragraphs-*.jsonl.xz"):
        yield Document(record["text"], _pmid(record))
