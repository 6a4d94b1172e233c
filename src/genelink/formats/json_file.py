"""JSON that isn't one record a line: a BioC collection, PubTator3's export, or an array."""

from __future__ import annotations

from collections.abc import Iterator

from genelink.document import Document
from genelink.formats.json_stream import JsonRecords
from genelink.formats.jsonl import from_json
from genelink.formats.source import MalformedError, Source


def read(source: Source) -> Iterator[Document]:
    for number, record in enumerate(JsonRecords(source), 1):
        try:
            document = from_json(record.value, source)
        except MalformedError as error:
            source.skip(record.line, f"record {number}: {error}")
            continue
        if "bioc" in document.extras:
            document.extras["collection"] = record.collection
        yield document
