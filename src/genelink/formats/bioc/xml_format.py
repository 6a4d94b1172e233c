"""BioC XML."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from genelink.document import Document
from genelink.formats.bioc.reading import Node, from_bioc
from genelink.formats.bioc.writing import as_text, collection_fields, to_bioc
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.source import MalformedError, Source
from genelink.formats.xml_stream import Element, XmlRecords, local_name

_LISTS = {name: f"{name}s" for name in "passage sentence annotation relation location node".split()}
_VALUES = frozenset("id offset text source date key".split())
_DOCUMENT_PARTS = frozenset("id infons passages annotations relations bioctype version".split())
_HEADER = re.compile(rb"(?s)<collection\b[^>]*>(.*)")
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n'
_SPECIAL = re.compile('[&<>"\\x00-\\x1f\\ud800-\\udfff\\ufffe\\uffff]')
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {
    character: f"&#{ord(character)};" for character in "\t\n\r"
}


def read(source: Source) -> Iterator[Document]:
    records = XmlRecords(source, "document")
    collection: Node | None = None

    def convert(element: Element) -> Iterator[Document]:
        nonlocal collection
        if collection is None:
            collection = {}
            with suppress(MalformedError):
                header = _HEADER.search(records.preamble)
                collection = _node(records.parse(header[1])) if header else {}
        document = from_bioc(_node(element))
        document.extras["collection"] = collection
        yield document

    return records.documents(convert)


def _node(element: Element) -> Node:
    node: Node = {"id": element.get("id", "")} if element.keys() else {}
    node["infons"] = infons = {}
    for child in element:
        if (name := child.tag) != "infon":
            name = local_name(child)
        if name in _LISTS:
            listed = node.setdefault(_LISTS[name], [])
            listed.append(dict(child.items()) if name in ("location", "node") else _node(child))
            continue
        text = "".join(map(str, child.itertext())) if len(child) else child.text or ""
        if name == "infon":
            infons[child.get("key", "")] = text
        elif name in _VALUES:
            node[name] = text if name == "text" else text.strip()
    return node


@contextmanager
def writer(
    stream: BinaryIO, provenance: Mapping[str, Any], facts: GeneFacts
) -> Iterator[Callable[[Document], None]]:
    started = False

    def start(first: Document | None) -> None:
        fields = collection_fields(first, provenance)
        values = "".join(_value(fields, name) for name in ("source", "date", "key"))
        stream.write(f"{_PROLOGUE}<collection>{values}{_infons(fields)}\n".encode())

    def write(document: Document) -> None:
        nonlocal started
        if not started:
            start(document)
            started = True
        stream.write(_document(to_bioc(document, facts)).encode())

    yield write
    if not started:
        start(None)
    stream.write(b"</collection>\n")


def _document(node: Node) -> str:
    """Children come in the order of BioC's DTD. Building a tree would take twice as long."""
    passages = "".join(_stretch("passage", passage) for passage in node["passages"])
    # PubTator3's JSON has fields of its own, such as the journal, for which XML has only infons.
    own = {name: value for name, value in node.items() if value and name not in _DOCUMENT_PARTS}
    infons = _infons({"infons": own | node["infons"]})
    return f"<document>{_value(node, 'id')}{infons}{passages}{_labels(node)}</document>\n"


def _stretch(name: str, node: Node) -> str:
    text = _value(node, "text") if node["text"] else ""
    sentences = node["sentences"] if name == "passage" else ()
    content = text + "".join(_stretch("sentence", sentence) for sentence in sentences)
    return f"<{name}>{_infons(node)}{_value(node, 'offset')}{content}{_labels(node)}</{name}>"


def _labels(node: Node) -> str:
    pieces = []
    for annotation in node["annotations"]:
        pieces.append(f"<annotation {_attribute(annotation, 'id')}>{_infons(annotation)}")
        for at in annotation["locations"]:
            pieces.append(f'<location offset="{at["offset"]}" length="{at["length"]}"/>')
        pieces.append(f"{_value(annotation, 'text')}</annotation>")
    for relation in node["relations"]:
        pieces.append(f"<relation {_attribute(relation, 'id')}>{_infons(relation)}")
        for member in relation["nodes"]:
            pieces.append(f"<node {_attribute(member, 'refid')} {_attribute(member, 'role')}/>")
        pieces.append("</relation>")
    return "".join(pieces)


def _infons(node: Node) -> str:
    infons = node["infons"].items()
    return "".join([f'<infon key="{_escaped(k)}">{_escaped(value)}</infon>' for k, value in infons])


def _value(node: Node, name: str) -> str:
    return f"<{name}>{_escaped(node.get(name, ''))}</{name}>"


def _attribute(node: Node, name: str) -> str:
    return f'{name}="{_escaped(node.get(name, ""))}"'


def _escaped(value: object) -> str:
    """A character that XML can't hold becomes a space, so that the offsets stay."""
    text = as_text(value)
    return text if text.isalnum() else _SPECIAL.sub(_reference, text)


def _reference(special: re.Match[str]) -> str:
    return _REFERENCES.get(special[0], " ")
