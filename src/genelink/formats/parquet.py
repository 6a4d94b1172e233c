"""Parquet output: a row for each document, shaped like a JSON Lines record."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

from genelink.document import Document
from genelink.extras import needs_extra
from genelink.formats import jsonl
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.labels import encodable
from genelink.formats.source import MalformedError, Source
from genelink.formats.tables import documents
from genelink.formats.tables.rows import as_text, of_parquet

with needs_extra("parquet", "Parquet"):
    import pyarrow as pa
    import pyarrow.json as pj
    import pyarrow.parquet as pq

METADATA_KEY = b"genelink"
"""Under this key the file's metadata holds the provenance as JSON, with the format's version."""
_STRUCTURE = ("deleted", "passages", "mentions")
_GROUP_CHARACTERS = 3_000_000
_GROUP_ROWS = 2000
_PACKED_ROWS = 100
_READ_ROWS = 256


def schema(provenance: Mapping[str, Any], facts: GeneFacts) -> Any:
    text, offset = pa.string(), pa.int32()
    gene = {"id": pa.int64(), "symbol": text, "taxon": pa.int32(), "confidence": pa.float64()}
    gene |= {n: pa.list_(text if kind is str else pa.int64()) for n, kind in facts.columns.items()}
    span = {"start": offset, "end": offset}
    mention = span | {"text": text, "type": text, "genes": pa.list_(pa.struct(gene))}
    columns = {
        "id": text,
        "deleted": pa.bool_(),
        "text": text,
        "title_end": offset,
        "passages": pa.list_(pa.struct(span | {"type": text, "section": text})),
        "mentions": pa.list_(pa.struct(mention)),
        "fields": text,
    }
    stamp = json.dumps({**provenance, "format": jsonl.FORMAT_VERSION})
    return pa.schema(columns, {METADATA_KEY: stamp})


@contextmanager
def writer(
    stream: BinaryIO, provenance: Mapping[str, Any], facts: GeneFacts
) -> Iterator[Callable[[Document], None]]:
    layout = schema(provenance, facts)
    rows: list[dict[str, Any]] = []
    packed: list[Any] = []
    characters = 0

    def pack() -> None:
        """As Python's objects, a group's mentions would take many times their size in Arrow."""
        try:
            packed.append(_as_table(rows, layout))
        except UnicodeEncodeError:
            packed.append(_as_table(_encodable(rows), layout))
        rows.clear()

    def flush() -> None:
        if rows:
            pack()
        file.write_table(pa.concat_tables(packed))
        packed.clear()

    def write(document: Document) -> None:
        nonlocal characters
        rows.append(_as_row(document, facts))
        characters += len(document.text) + len(rows[-1]["fields"] or "")
        if len(rows) == _PACKED_ROWS:
            pack()
        if characters >= _GROUP_CHARACTERS or len(packed) * _PACKED_ROWS >= _GROUP_ROWS:
            flush()
            characters = 0

    with pq.ParquetWriter(stream, layout, compression="zstd") as file:
        yield write
        if rows or packed:
            flush()


def _as_table(rows: list[dict[str, Any]], layout: pa.Schema) -> pa.Table:
    """By way of JSON: given Python's objects, Arrow imports pandas, which takes 50 MB."""
    lines = "\n".join(json.dumps(row, ensure_ascii=False) for row in rows).encode()
    try:
        return pj.read_json(
            pa.BufferReader(lines),
            pj.ReadOptions(use_threads=False, block_size=len(lines) + 1),
            pj.ParseOptions(explicit_schema=layout, unexpected_field_behavior="ignore"),
        )
    except pa.ArrowInvalid:  # pyarrow 27's parser refuses a row of over a megabyte.
        return pa.Table.from_pylist(rows, layout)


def _as_row(document: Document, facts: GeneFacts) -> dict[str, Any]:
    record = jsonl.to_record(document, {}, facts)
    del record["provenance"]
    row = {"id": record.pop("id"), "text": record.pop("text"), "deleted": document.deleted}
    row["mentions"] = record.pop("mentions")
    row["title_end"] = None if document.title_end is None else record.pop("title_end")
    row["passages"] = record.pop("passages") if document.passages else []
    if document.deleted:
        del record["deleted"]
    return row | {"fields": json.dumps(record) if record else None}


def _encodable(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _encodable(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_encodable(item) for item in value]
    return encodable(value) if isinstance(value, str) else value


def open_table(source: Source) -> Any:
    try:
        return pq.ParquetFile(source.seekable, pre_buffer=False, buffer_size=1 << 20)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise source.unreadable(f"this Parquet file is damaged: {error}") from error


def records(file: Any, source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered rows. Damage costs what is left of its row group."""
    end = 0
    for group in range(file.num_row_groups):
        number, end = end, end + file.metadata.row_group(group).num_rows
        try:
            for batch in file.iter_batches(_READ_ROWS, [group], use_threads=False):
                for row in batch.to_pylist():
                    number += 1
                    yield number, row
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            source.skip(number + 1, f"the rows from here to {end} are damaged: {error}", "row")


def read(source: Source) -> Iterator[Document]:
    """Our own output with its mentions, or any other table."""
    file = open_table(source)
    stamp = (file.schema_arrow.metadata or {}).get(METADATA_KEY)
    if stamp is None or source.text_columns or source.id_column:
        yield from documents.from_tables(source, [of_parquet(file, source)])
        return
    try:
        jsonl.check_version(json.loads(stamp))
    except (MalformedError, ValueError) as error:
        raise source.unreadable(str(error)) from error
    for number, row in records(file, source):
        try:
            document = jsonl.from_json(_as_record(row), source)
            json.dumps(document.extras.get("fields"))  # a column of ours that has another type
        except (MalformedError, TypeError, ValueError) as error:
            source.skip(number, str(error), "row")
        else:
            yield document


def _as_record(row: dict[str, Any]) -> dict[str, Any]:
    """A user may have added columns of any type, and those are kept as text."""
    record: dict[str, Any] = json.loads(row.pop("fields", None) or "{}")
    for name, value in row.items():
        if name in ("id", "text", "title_end") or (value and name in _STRUCTURE):
            record[name] = value
        elif name not in _STRUCTURE:
            record[name] = as_text(value)
    return record
