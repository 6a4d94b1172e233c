"""Writing BioC JSON. It is read as any JSON file is."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

from genelink.document import Document
from genelink.formats.bioc.writing import collection_fields, to_bioc
from genelink.formats.gene_facts import GeneFacts


@contextmanager
def writer(
    stream: BinaryIO, provenance: Mapping[str, Any], facts: GeneFacts
) -> Iterator[Callable[[Document], None]]:
    """The collection's own fields come last, when those of the input have all been read."""
    first = None

    def write(document: Document) -> None:
        nonlocal first
        stream.write(b",\n" if first else b"\n")
        stream.write(json.dumps(to_bioc(document, facts)).encode())
        first = first or document

    stream.write(b'{"documents": [')
    yield write
    stream.write(b"\n], %b\n" % json.dumps(collection_fields(first, provenance))[1:].encode())
