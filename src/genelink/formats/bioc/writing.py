"""From our document to a BioC one, as PubTator3 lays it out."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from genelink.document import Document, Mention
from genelink.formats.bioc.reading import Node, Original, Stretch, annotations_of, nodes
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.labels import gene_ids
from genelink.formats.passages import passages_of


def collection_fields(first: Document | None, provenance: Mapping[str, Any]) -> Node:
    """Those of the collection that the first document came from, if any, with our provenance."""
    given = first.extras.get("collection", {}) if first else {}
    infons = given["infons"] if isinstance(given.get("infons"), dict) else {}
    fields = {"source": "genelink", "date": "", "key": "", **given}
    return fields | {"infons": infons | {"genelink": json.dumps(provenance)}}


def to_bioc(document: Document, facts: GeneFacts) -> Node:
    """A document that came from BioC keeps everything but its gene and family annotations."""
    original: Original | None = document.extras.get("bioc")
    node, stretches = _copy(original) if original else _lay_out(document)
    taken = {str(annotation.get("id")) for _, annotation in annotations_of(node)}
    fresh = (id for id in map(str, count()) if id not in taken)
    old_ids = _remove_genes(node, original, document.mentions) if original else {}
    labels = [
        (mention.start, mention.end, _infons(mention, facts)) for mention in document.mentions
    ]
    for label in [] if original else document.extras.get("entities", ()):
        identifier = {} if label.identifier is None else {"identifier": label.identifier}
        labels.append((label.start, label.end, identifier | {"type": label.type}))
    starts = [stretch.start for stretch in stretches]
    for start, end, infons in sorted(labels, key=lambda label: label[:2]):
        # A name that runs across passages becomes an annotation in each.
        for stretch in stretches[
            max(bisect_right(starts, start) - 1, 0) : bisect_right(starts, end)
        ]:
            first = max(start - stretch.start, 0)
            if text := stretch.text[first : max(end - stretch.start, 0)]:
                stretch.node["annotations"].append(
                    {
                        "id": old_ids.pop((start, end), None) or next(fresh),
                        "infons": infons,
                        "text": text,
                        "locations": [{"offset": stretch.offset + first, "length": len(text)}],
                    }
                )
    node["id"] = document.id or ""
    return node


def _infons(mention: Mention, facts: GeneFacts) -> Node:
    infons = {"identifier": gene_ids(mention), "type": mention.type}
    if genes := mention.genes:
        infons["name"] = ";".join(gene.symbol for gene in genes)
        infons["taxon"] = ";".join(str(gene.taxon) for gene in genes)
        infons["confidence"] = ";".join(f"{gene.confidence:.4g}" for gene in genes)
        for name in facts.columns:
            values = (",".join(map(str, facts.requested(gene.id)[name])) for gene in genes)
            infons[name] = ";".join(values)
    return infons


def _whole(node: Node, *lists: str) -> Node:
    """A copy with every part that readers expect."""
    parts = {name: list(node.get(name, ())) for name in (*lists, "annotations", "relations")}
    return {**node, "infons": node.get("infons", {}), **parts}


def _lay_out(document: Document) -> tuple[Node, list[Stretch]]:
    stretches = []
    for start, end, kind, section in passages_of(document):
        infons = {"type": kind} | ({"section": section} if section else {})
        passage = {"infons": infons, "offset": start, "text": document.text[start:end]}
        stretches.append(Stretch(_whole(passage, "sentences"), start))
    fields = document.extras.get("fields", {})
    infons = {name: as_text(value) for name, value in fields.items() if name != "provenance"}
    node = {
        "id": "",
        "infons": infons | ({"deleted": "true"} if document.deleted else {}),
        "passages": [stretch.node for stretch in stretches],
        "relations": list(_relations(document.extras.get("relations", ()))),
    }
    return _whole(node), stretches


def _relations(rows: list[list[str]]) -> Iterator[Node]:
    """PubTator's relation lines, as the BioRED corpus has them in BioC."""
    for number, row in enumerate(rows):
        names = [
            "type",
            "entity1",
            "entity2",
            "novel",
            *(f"field{n}" for n in range(5, len(row) + 1)),
        ]
        yield {"id": f"R{number}", "infons": dict(zip(names, row, strict=False)), "nodes": []}


def _copy(original: Original) -> tuple[Node, list[Stretch]]:
    copies: dict[int, Node] = {}
    node = _whole(original.node)
    node["passages"] = []
    for passage in original.node["passages"]:
        copies[id(passage)] = copy = _whole(passage, "sentences")
        copy["sentences"] = [copies.setdefault(id(s), _whole(s)) for s in copy["sentences"]]
        node["passages"].append(copy)
    return node, [Stretch(copies[id(old.node)], old.start) for old in original.stretches]


def _remove_genes(
    node: Node, original: Original, mentions: list[Mention]
) -> dict[tuple[int, int], str]:
    """Returns the IDs that mentions inherit. Another annotation stays if a relation needs it."""
    needed = {
        str(member.get("refid"))
        for holder in nodes(node)
        for relation in holder["relations"]
        for member in relation["nodes"]
        # In PubTator3's own relations, the role is a pair of numbers and the refid a serial one.
        if not str(member.get("role")).replace(",", "").isdigit()
    }
    spans = {(mention.start, mention.end) for mention in mentions}
    inherited: dict[tuple[int, int], str] = {}
    numbers = count()
    for holder in nodes(node):
        given, holder["annotations"] = holder["annotations"], []
        for annotation in given:
            label, id = original.labels.get(next(numbers)), str(annotation.get("id", ""))
            if label and label.mention_type and label[:2] in spans and label[:2] not in inherited:
                inherited[label[:2]] = id
            elif not (label and label.mention_type) or id in needed:
                holder["annotations"].append(annotation)
    return inherited


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return str(value) if type(value) is int else json.dumps(value)
