"""From a BioC document to ours, remembering enough to write it back."""

from __future__ import annotations

import codecs
import json
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from genelink.document import Document
from genelink.formats.labels import Entity, add_labels
from genelink.formats.passages import Part, join
from genelink.formats.source import MalformedError

Node = dict[str, Any]

_IDENTIFIER_KEYS = ("identifier", "ncbi gene", "ncbi_gene", "gene_id", "mesh", "medic", "cui")
_LABELS = ("annotations", "relations")
# The numbers that each kind of node needs, and the lists that it may hold.
_SHAPES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "document": ((), ("passages", *_LABELS)),
    "passage": (("offset",), ("sentences", *_LABELS)),
    "sentence": (("offset",), _LABELS),
    "annotation": ((), ("locations",)),
    "relation": ((), ("nodes",)),
    "location": (("offset", "length"), ()),
    "node": ((), ()),
}


@dataclass
class Stretch:
    """A passage or a sentence that has text."""

    node: Node
    start: int
    """In our text."""

    @property
    def text(self) -> str:
        return str(self.node["text"])

    @property
    def offset(self) -> int:
        """In the file's count, which may have gaps."""
        return int(self.node["offset"])

    @cached_property
    def byte_offsets(self) -> list[int]:
        sizes = (len(codecs.utf_8_encode(one, "surrogatepass")[0]) for one in self.text)
        return list(accumulate(sizes, initial=0))


class Original(NamedTuple):
    """What `extras["bioc"]` holds."""

    node: Node
    stretches: list[Stretch]
    labels: dict[int, Entity]
    """Each annotation that lies in the text, by its position in `annotations_of(node)`."""


def nodes(document: Node) -> Iterator[Node]:
    """Whatever may hold annotations and relations."""
    for passage in document["passages"]:
        yield passage
        yield from passage["sentences"]
    yield document


def annotations_of(document: Node) -> Iterator[tuple[Node, Node]]:
    return ((node, found) for node in nodes(document) for found in node["annotations"])


def from_bioc(node: Node) -> Document:
    """Offsets in UTF-8 bytes are recounted in characters, in `node` too."""
    _check_shape(node)
    parts, inner_starts = [], []
    for passage in node["passages"]:
        text, starts = _passage_text(passage)
        infons = passage["infons"]
        section = infons.get("section_type") or infons.get("section") or ""
        parts.append(Part(text, str(infons.get("type") or "paragraph"), str(section)))
        inner_starts.append(starts)
    document = join(parts, None if node.get("id") in (None, "") else str(node["id"]))
    document.deleted = not parts and node["infons"].get("deleted") == "true"
    stretches = [
        Stretch(inner, passage.start + start)
        for passage, starts in zip(document.passages, inner_starts, strict=True)
        for inner, start in starts
    ]
    original = Original(node, stretches, _place_annotations(document, node, stretches))
    add_labels(document, original.labels.values())
    document.extras["bioc"] = original
    if relations := list(_relation_rows(node)):
        document.extras["relations"] = relations
    return document


def _check_shape(node: Node, name: str = "document") -> None:
    """Makes offsets numbers, and fills in the parts that a writer left out or null."""
    numbers, lists = _SHAPES[name]
    for key in numbers:
        try:
            node[key] = int(node[key])
        except (KeyError, TypeError, ValueError, OverflowError):
            raise MalformedError(f"a {name} has no whole number as its {key}.") from None
    if not lists:
        return
    node["infons"] = node.get("infons") or {}
    if name not in ("document", "relation"):
        node["text"] = node.get("text") or ""
    if not isinstance(node["infons"], dict) or not isinstance(node.get("text", ""), str):
        raise MalformedError(f"the infons or the text of a {name} are not as BioC has them.")
    for key in lists:
        node[key] = children = node.get(key) or []
        for child in children if isinstance(children, list) else [None]:
            if not isinstance(child, dict):
                raise MalformedError(f"the {key} of a {name} are not a list of objects.")
            _check_shape(child, key[:-1])


def _passage_text(passage: Node) -> tuple[str, list[tuple[Node, int]]]:
    """Its own text, or else its sentences', with where each of those starts in it."""
    if passage["text"] or not passage["sentences"]:
        return passage["text"], [(passage, 0)] if passage["text"] else []
    pieces: list[str] = []
    starts, length = [], 0
    for sentence in passage["sentences"]:
        if text := sentence["text"]:
            gap = " " if pieces and not pieces[-1][-1].isspace() else ""
            starts.append((sentence, length + len(gap)))
            pieces.append(gap + text)
            length += len(pieces[-1])
    return "".join(pieces), starts


def _place_annotations(
    document: Document, node: Node, stretches: list[Stretch]
) -> dict[int, Entity]:
    own = {id(stretch.node): stretch for stretch in stretches}
    ordered = sorted(stretches, key=lambda stretch: stretch.offset)

    def holder(owner: Node, offset: int) -> Stretch:
        at = bisect_right(ordered, offset, key=lambda stretch: stretch.offset)
        return own.get(id(owner)) or ordered[max(at - 1, 0)]

    labels = {}
    for number, (owner, annotation) in enumerate(annotations_of(node)):
        if not stretches or not (locations := annotation["locations"]):
            continue
        text = annotation["text"]
        spans = []
        for location in locations:
            stretch = holder(owner, location["offset"])
            _recount(location, stretch, text, whole=len(locations) == 1)
            start = stretch.start + location["offset"] - stretch.offset
            spans += [start, start + location["length"]]
        start, end = min(spans), max(spans)
        if len(locations) > 1 or not text:
            text = document.text[start:end]
        infons = annotation["infons"]
        labels[number] = Entity(start, end, text, str(infons.get("type", "")), _identifier(infons))
    return labels


def _recount(location: Node, stretch: Stretch, expected: str, whole: bool) -> None:
    """Correct a location that gives the annotation's text only if it is counted another way."""
    text, start, length = stretch.text, location["offset"] - stretch.offset, location["length"]

    def fits(first: int, size: int) -> bool:
        found = text[first : first + size]
        return (
            first >= 0
            and len(found) == size
            and (found == expected if whole else found in expected)
        )

    if start < 0 or fits(start, length):
        return
    first = bisect_right(stretch.byte_offsets, start) - 1
    for at, size in (
        (first, bisect_right(stretch.byte_offsets, start + length) - 1 - first),  # both in bytes
        (first, length),  # only the offset
        (start - 1, length),  # old PubTator counted the title's space here, but not in passages
    ):
        if size and fits(at, size):
            location.update(offset=stretch.offset + at, length=size)
            return


def _identifier(infons: Node) -> str | None:
    if identifier := infons.get("identifier"):
        return str(identifier)
    lowered = {key.lower(): value for key, value in infons.items()}
    return next((str(lowered[key]) for key in _IDENTIFIER_KEYS if lowered.get(key)), None)


def _relation_rows(document: Node) -> Iterator[list[str]]:
    """Relations between concepts, as the cells of PubTator's relation lines."""
    relations = [found for node in nodes(document) for found in node["relations"]]
    known = {
        str(annotation.get("id")): _identifier(annotation["infons"])
        for _, annotation in (annotations_of(document) if relations else ())
    }
    for relation in relations:
        infons = relation["infons"]
        ends = [_concept(infons.get(f"entity{n}") or infons.get(f"role{n}")) for n in (1, 2)]
        if not all(ends):
            ends = [known.get(str(node.get("refid"))) for node in relation["nodes"]]
        kind = str(infons.get("type") or infons.get("relation") or "")
        if kind and not kind.isdigit() and len(ends) > 1 and all(ends):
            yield [kind, *map(str, ends), *([str(infons["novel"])] if "novel" in infons else [])]


def _concept(role: Any) -> Any:
    """PubTator3's JSON describes each in an object, which BioC XML can only hold as text."""
    if isinstance(role, str) and role.startswith("{"):
        with suppress(ValueError, RecursionError):
            role = json.loads(role)
    return role.get("identifier") if isinstance(role, dict) else role
