"""BioC XML."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from lxml import etree

from genelink.document import Document
from genelink.formats.bioc.reading import Node, from_bioc
from genelink.formats.bioc.writing import as_text, collection_fields, to_bioc
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.source import MalformedError, Source
from genelink.formats.xml_stream import Element, XmlRecords, local_name

_LISTS = {name: f"{name}s" for name in "passage sentence annotation relation location node".split()}
_VALUES = frozenset("id offset text source date key".split())
_HEADER = re.compile(rb"(?s)<collection\b[^>]*>(.*)")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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
        document = from_bioc({"passages": [], **_node(element)})
        document.extras["collection"] = collection
        yield document

    return records.documents(convert)


def _node(element: Element) -> Node:
    node: Node = {"id": element.get("id", "")} if element.keys() else {}
    node["infons"] = infons = {}
    for child in element:
        name = child.tag if child.tag[0] != "{" else local_name(child)
        if name in _LISTS:
            if not isinstance(listed := node.setdefault(_LISTS[name], []), list):
                raise MalformedError(f"<{name}> stands where BioC has none.")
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
        header = etree.Element("collection")
        _add_values(header, fields, "source", "date", "key")
        _add_infons(header, fields)
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.write(b'<!DOCTYPE collection SYSTEM "BioC.dtd">\n')
        stream.write(_serialize(header).removesuffix(b"</collection>") + b"\n")

    def write(document: Document) -> None:
        nonlocal started
        if not started:
            start(document)
            started = True
        stream.write(_serialize(_document(to_bioc(document, facts))) + b"\n")

    yield write
    if not started:
        start(None)
    stream.write(b"</collection>\n")


def _serialize(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", xml_declaration=False)


def _document(node: Node) -> Element:
    """Children come in the order of BioC's DTD."""
    document = etree.Element("document")
    _add_values(document, node, "id")
    _add_infons(document, node)
    for passage in node["passages"]:
        _add_stretch(document, "passage", passage)
    _add_labels(document, node)
    return document


def _add_stretch(parent: Element, name: str, node: Node) -> None:
    element = etree.SubElement(parent, name)
    _add_infons(element, node)
    _add_values(element, node, "offset", *(["text"] if node.get("text") else []))
    for sentence in node.get("sentences", ()) if name == "passage" else ():
        _add_stretch(element, "sentence", sentence)
    _add_labels(element, node)


def _add_labels(parent: Element, node: Node) -> None:
    for annotation in node["annotations"]:
        element = _add_tag(parent, "annotation", annotation, "id")
        _add_infons(element, annotation)
        for location in annotation.get("locations", ()):
            _add_tag(element, "location", location, "offset", "length")
        _add_values(element, annotation, "text")
    for relation in node["relations"]:
        element = _add_tag(parent, "relation", relation, "id")
        _add_infons(element, relation)
        for member in relation.get("nodes", ()):
            _add_tag(element, "node", member, "refid", "role")


def _add_tag(parent: Element, name: str, node: Node, *attributes: str) -> Element:
    return etree.SubElement(parent, name, {key: _legal(node.get(key, "")) for key in attributes})


def _add_values(parent: Element, node: Node, *names: str) -> None:
    for name in names:
        etree.SubElement(parent, name).text = _legal(node.get(name, ""))


def _add_infons(parent: Element, node: Node) -> None:
    for key, value in node.get("infons", {}).items():
        etree.SubElement(parent, "infon", key=_legal(key)).text = _legal(value)


def _legal(value: object) -> str:
    """A character that XML can't hold becomes a space, so that the offsets stay."""
    text = str(value) if type(value) is int else as_text(value)
    return text if text.isprintable() else _FORBIDDEN.sub(" ", text)
