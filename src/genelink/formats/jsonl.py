"""JSON Lines: one object a line, with `text`, or `title` and `abstract`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from genelink.document import Document, Gene, Mention
from genelink.formats.labels import Entity, add_labels, other_entities, titled
from genelink.formats.source import Source


class _Malformed(Exception):
    """Why a line is not a record."""


def read(source: Source) -> Iterator[Document]:
    """Stream the documents. Fields that genelink doesn't know go in `extras["fields"]`."""
    for line in source:
        if not line.content.strip():
            continue
        try:
            if line.fault:
                raise _Malformed(line.fault)
            document = _document(_parse(line.content))
            if fault := source.text_fault(len(document.text)):
                raise _Malformed(fault)
        except _Malformed as error:
            source.skip(line.number, str(error))
        else:
            yield document


def render(document: Document, provenance: Mapping[str, Any]) -> str:
    """One record, in ASCII: no character of a user's can then end the line or drive a terminal."""
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.title_end is not None:
        record["title_end"] = document.title_end
    record["mentions"] = [
        {
            "start": mention.start,
            "end": mention.end,
            "text": mention.text,
            "type": mention.type,
            "genes": [
                {"id": g.id, "symbol": g.symbol, "taxon": g.taxon, "confidence": g.confidence}
                for g in mention.genes
            ],
        }
        for mention in document.mentions
    ]
    if entities := other_entities(document):
        record["entities"] = [entity._asdict() for entity in entities]
    if relations := document.extras.get("relations"):
        record["relations"] = relations
    record["provenance"] = provenance
    for name, value in document.extras.get("fields", {}).items():
        record.setdefault(name, value)
    return json.dumps(record) + "\n"


def _parse(content: str) -> dict[str, Any]:
    try:
        # Python and pandas write NaN for a missing value.
        fields = json.loads(content, strict=False, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at")
        raise _Malformed(f"not valid JSON: {reason} at column {error.colno}.") from error
    except (RecursionError, ValueError) as error:
        raise _Malformed("the JSON is nested too deeply, or holds an endless number.") from error
    if not isinstance(fields, dict):
        raise _Malformed('expected a JSON object, such as {"text": "..."}.')
    return fields


def _document(fields: dict[str, Any]) -> Document:
    spelling = {name.strip().lower(): name for name in fields}
    spelling |= {name: name for name in fields}
    if not spelling.keys() & {"text", "title", "abstract"}:
        raise _Malformed('the record has no "text", "title" or "abstract" field.')

    def take_text(name: str) -> str | None:
        value = fields.pop(spelling.get(name, name), None)
        if value is not None and not isinstance(value, str):
            raise _Malformed(f'"{name}" must be a string.')
        return value

    if (text := take_text("text")) is not None:
        document = Document(text)
        title_end = fields.pop("title_end", None)
        if type(title_end) is int and title_end >= 0 and text[title_end : title_end + 1] == " ":
            document.title_end = title_end
    else:
        title, abstract = take_text("title"), take_text("abstract") or ""
        document = Document(abstract) if title is None else titled(title, abstract)
    id = fields.pop(spelling.get("id", "id"), None)
    document.id = _identifier(fields.get(spelling.get("pmid", "pmid")) if id is None else id)
    _take_labels(document, fields)
    if fields:
        document.extras["fields"] = fields
    return document


def _identifier(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():  # a table's column with gaps in it
        value = int(value)
    if isinstance(value, list | dict):
        raise _Malformed("the ID must be a string or a number.")
    return None if value is None else str(value)


def _take_labels(document: Document, fields: dict[str, Any]) -> None:
    """Read the labels that `render` writes. A field of another shape stays the user's own."""
    labels: list[Entity | Mention] = []
    for name, parse in (("mentions", _mention), ("entities", _entity)):
        try:
            labels += [parse(item) for item in _typed(fields[name], list)]
        except (KeyError, TypeError):
            continue
        del fields[name]
    add_labels(document, labels)
    try:
        rows = _typed(fields["relations"], list)
        relations = [[_typed(cell, str) for cell in _typed(row, list)] for row in rows]
    except (KeyError, TypeError):
        return
    if relations and all(relations):
        document.extras["relations"] = relations
        del fields["relations"]


def _typed(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise TypeError
    return value


def _span(item: Any) -> tuple[int, int, str]:
    return _typed(item["start"], int), _typed(item["end"], int), _typed(item["text"], str)


def _entity(item: Any) -> Entity:
    if set(_typed(item, dict)) != set(Entity._fields):
        raise TypeError
    more = tuple(_typed(cell, str) for cell in _typed(item["more"], list))
    identifier = _typed(item["identifier"], str, type(None))
    return Entity(*_span(item), _typed(item["type"], str), identifier, more)


def _mention(item: Any) -> Entity | Mention:
    label = Entity(*_span(item), _typed(item.get("type", "Gene"), str))
    if not label.mention_type:
        return label
    genes = [
        Gene(
            _typed(gene["id"], int),
            _typed(gene.get("symbol", ""), str),
            _typed(gene.get("taxon", 0), int),
            _typed(gene.get("confidence", 1.0), float, int),
        )
        for gene in _typed(item.get("genes", []), list)
    ]
    return Mention(label.start, label.end, label.text, label.mention_type, genes)
