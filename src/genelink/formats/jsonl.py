"""JSON Lines: one object a line, with `text`, or `title` and `abstract`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Set
from typing import Any

from genelink.document import Document, Gene, Mention, Passage
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.json_stream import DECODER, REMARK, check_depth, json_fault
from genelink.formats.labels import Entity, add_labels, other_entities, titled
from genelink.formats.passages import from_columns
from genelink.formats.source import MalformedError, Source
from genelink.formats.tables import header

FORMAT_VERSION = 1
"""Of the records that are written here and as Parquet. Adding a field doesn't change it."""


def read(source: Source) -> Iterator[Document]:
    """Stream the documents. Fields that genelink doesn't know go in `extras["fields"]`."""
    for line in source:
        if not line.content.strip() or REMARK.match(line.content):
            continue
        try:
            if line.fault:
                raise MalformedError(line.fault)
            document = from_json(_parse(line.content), source)
        except MalformedError as error:
            source.skip(line.number, str(error))
        else:
            yield document


def from_json(value: object, source: Source) -> Document:
    """A record of ours or of the user's, or a BioC document."""
    if not isinstance(value, dict):
        raise MalformedError('expected a JSON object, such as {"text": "..."}.')
    if isinstance(value.get("passages"), list) and "text" not in value:
        from genelink.formats.bioc.reading import from_bioc

        document = from_bioc(value)
    else:
        document = _document(value, source)
    return source.checked(document)


def to_record(
    document: Document, provenance: Mapping[str, Any], facts: GeneFacts | None = None
) -> dict[str, Any]:
    """A document as plain data, with what `facts` adds to each gene."""
    record: dict[str, Any] = {"id": document.id, "text": document.text}
    if document.deleted:
        record["deleted"] = True
    if document.title_end is not None:
        record["title_end"] = document.title_end
    if document.passages:
        record["passages"] = [passage._asdict() for passage in document.passages]
    record["mentions"] = [
        {
            "start": mention.start,
            "end": mention.end,
            "text": mention.text,
            "type": mention.type,
            "genes": [
                {"id": g.id, "symbol": g.symbol, "taxon": g.taxon, "confidence": g.confidence}
                | (facts.requested(g.id) if facts else {})
                for g in mention.genes
            ],
        }
        for mention in document.mentions
    ]
    if entities := other_entities(document):
        record["entities"] = [entity._asdict() for entity in entities]
    if relations := document.extras.get("relations"):
        record["relations"] = relations
    record["provenance"] = {**provenance, "format": FORMAT_VERSION}
    fields = document.extras.get("fields", {})
    for name, value in fields.items():
        if name == "provenance" or (name in record and value in (None, record[name])):
            continue
        key = name
        while key in record or (key != name and key in fields):  # the user's own `id`, say
            key = f"input_{key}"
        record[key] = value
    return record


def render(
    document: Document, provenance: Mapping[str, Any], facts: GeneFacts | None = None
) -> str:
    """One record, in ASCII: no character of a user's can then end the line or drive a terminal."""
    return json.dumps(to_record(document, provenance, facts)) + "\n"


def check_version(provenance: object) -> None:
    version = provenance.get("format") if isinstance(provenance, dict) else None
    if type(version) is int and version > FORMAT_VERSION:
        raise MalformedError(
            f"written in format {version}, and this genelink reads {FORMAT_VERSION}. Upgrade it."
        )


def _parse(content: str) -> object:
    try:
        value = DECODER.decode(content)
    except (RecursionError, ValueError) as error:
        column = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise MalformedError(f"{json_fault(error)}{column}.") from error
    check_depth(value, content)
    return value


def _document(fields: dict[str, Any], source: Source) -> Document:
    check_version(fields.get("provenance"))
    spelling = {name.strip().lower(): name for name in fields}
    spelling |= {name: name for name in fields}

    def spelled(name: str) -> str:
        return spelling.get(name) or spelling.get(name.lower(), name)

    def take_text(name: str) -> str | None:
        value = fields.pop(spelled(name), None)
        if value is not None and not isinstance(value, str):
            raise MalformedError(f'"{name}" must be a string.')
        return value

    if not source.text_columns and spelled("text") not in fields:
        spelling = _unusual_spellings(fields, spelling.keys()) | spelling
    names = source.text_columns or ("text", "title", "abstract")
    if not any(spelled(name) in fields for name in names):
        listed = " or ".join(f'"{name}"' for name in names)
        raise MalformedError(f"the record has no {listed} field. Name one with --text-column.")
    if source.text_columns:
        document = from_columns([take_text(name) or "" for name in names], names)
    elif (text := take_text("text")) is not None:
        document = Document(text)
        _take_structure(document, fields)
    else:
        title, abstract = take_text("title"), take_text("abstract") or ""
        document = Document(abstract) if title is None else titled(title, abstract)
    id = fields.pop(spelled(source.id_column or "id"), None)
    document.id = _identifier(fields.get(spelled("pmid")) if id is None else id)
    _take_labels(document, fields)
    if fields:
        document.extras["fields"] = fields
    return document


def _unusual_spellings(fields: dict[str, Any], known: Set[str]) -> dict[str, str]:
    """A title or an abstract may have any name that a table's column may: `abstractText`."""
    if {"title", "abstract"} <= known:
        return {}
    texts = {header.normal(name): name for name, value in fields.items() if isinstance(value, str)}
    titles = [texts[name] for name in header.TITLE if name in texts]
    abstracts = [texts[name] for name in header.ABSTRACT if name in texts]
    if titles:
        abstracts += [n for n in texts.values() if header.may_name_abstract(n) and " " in fields[n]]
    return {role: found[0] for role, found in (("title", titles), ("abstract", abstracts)) if found}


def _take_structure(document: Document, fields: dict[str, Any]) -> None:
    text, title_end = document.text, fields.pop("title_end", None)
    if type(title_end) is int and title_end >= 0 and text[title_end : title_end + 1] == " ":
        document.title_end = title_end
    if not text and fields.get("deleted") is True:
        document.deleted = fields.pop("deleted")
    try:
        passages = [
            Passage(*map(_typed, (item[name] for name in Passage._fields), (int, int, str, str)))
            for item in _typed(fields["passages"], list)
        ]
    except (KeyError, TypeError):
        return
    edges = [0, *(edge for passage in passages for edge in passage[:2]), len(text)]
    if edges == sorted(edges):
        document.passages = passages
        del fields["passages"]


def _identifier(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():  # a table's column with gaps in it
        value = int(value)
    if isinstance(value, list | dict):
        raise MalformedError("the ID must be a string or a number.")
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
