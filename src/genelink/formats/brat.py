"""brat standoff: a document is NAME.txt, and its labels are in NAME.ann."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from genelink.document import Document
from genelink.formats import plain
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.labels import Entity, add_labels, encodable, one_line
from genelink.formats.source import Source, twin_name

_TEXT_BOUND = re.compile(r"(T\w+)\t(\S+) ((?:\d{1,18} \d{1,18};)*\d{1,18} \d{1,18})(?:\t(.*))?")
_OTHER_LINE = re.compile(r"(?:[REAMN#]\w*|\*)\t\S.*")
_REFERENCE = re.compile(r"N\w+\t\S+ (T\w+) (\S+)")
_TARGET = re.compile(r"(?<=[ :])T\w+")
_GENE_DATABASE = re.compile(r"(?i)(?:ncbi_?gene|entrez_?gene|entrez|gene_?id|gene):")
_UNSAFE_IN_NAME = re.compile(r"[^\w.-]|^[.-]")


class _Line(NamedTuple):
    """A line of the input, kept for writing back."""

    text: str
    gene: tuple[int, int] | None = None
    """The span, if this is a gene or family label, which annotating replaces."""

    @property
    def id(self) -> str:
        return self.text.partition("\t")[0]

    @property
    def targets(self) -> list[str]:
        return [] if self.text[0] == "T" else _TARGET.findall(self.text.split("\t")[1])


def read(source: Source) -> Iterator[Document]:
    """`source` is either file of the pair."""
    labels_given = source.extension == ".ann"
    if not source.open_twin:
        raise source.unreadable("brat needs NAME.txt and NAME.ann side by side.")
    with source.open_twin() as stream:
        sibling = source.beside(stream, twin_name(source.name) or source.name)
        text, labels = (sibling, source) if labels_given else (source, sibling)
        for document in plain.read(text):
            _add_labels(document, labels)
            yield document


def _add_labels(document: Document, source: Source) -> None:
    labels: dict[str, Entity] = {}
    identifiers: dict[str, list[str]] = {}
    kept, length = [], 0
    for line in source:
        content, length = line.content, length + len(line.text)
        if fault := source.record_fault(length):
            source.skip(line.number, fault)
            break
        bound = _TEXT_BOUND.fullmatch(content)
        if line.fault or not (bound or _OTHER_LINE.fullmatch(content)):
            if content.strip():
                source.skip(line.number, line.fault or "this is not a brat annotation.")
        elif bound:
            labels[bound[1]] = label = _label(document.text, bound)
            kept.append(_Line(content, label[:2] if label.mention_type else None))
        else:
            if reference := _REFERENCE.match(content):
                identifiers.setdefault(reference[1], []).append(reference[2])
            kept.append(_Line(content))
    add_labels(document, (_identified(label, identifiers.get(id)) for id, label in labels.items()))
    document.extras["brat"] = kept


def _label(text: str, bound: re.Match[str]) -> Entity:
    """A label in several fragments covers them all."""
    edges = [int(edge) for edge in re.split("[ ;]", bound[3])]
    start, end = min(edges), max(edges)
    whole = bound[4] if len(edges) == 2 and bound[4] else text[start:end]
    return Entity(start, end, whole, bound[2])


def _identified(label: Entity, identifiers: list[str] | None) -> Entity:
    if identifiers and label.mention_type:  # the number in UniProt:P04637 or HGNC:5 is no Gene ID
        bare = (_GENE_DATABASE.sub("", identifier) for identifier in identifiers)
        identifiers = [identifier for identifier in bare if identifier[:1].isdigit()]
    return label._replace(identifier=";".join(identifiers) if identifiers else None)


def render(document: Document) -> str:
    """The .ann file. A gene label of the input stays if a relation or an event needs it."""
    given: list[_Line] = document.extras.get("brat", [])
    needed = {id for line in given if line.id[0] in "RE*" for id in line.targets}
    old_ids = {line.gene: line.id for line in given if line.gene}
    found = [(mention, old_ids.get((mention.start, mention.end))) for mention in document.mentions]
    renewed = {id for _, id in found}
    dropped = {line.id for line in given if line.gene} - needed - renewed
    lines = [
        line.text
        for line in given
        if line.id not in dropped
        and line.id not in renewed
        and dropped.isdisjoint(line.targets)
        and (line.id[0] != "N" or renewed.isdisjoint(line.targets))
    ]
    taken = {line.id for line in given}
    fresh = {kind: _unused_ids(kind, taken) for kind in "TN"}

    def add(id: str, label: Entity, references: list[tuple[str, str]]) -> None:
        if not (fragments := _fragments(document.text, label.start, label.end)):
            return
        edges = ";".join(f"{start} {end}" for start, end in fragments)
        text = one_line(" ".join(document.text[start:end] for start, end in fragments))
        lines.append(f"{id}\t{_word(label.type)} {edges}\t{text}")
        for identifier, name in references:
            lines.append(
                f"{next(fresh['N'])}\tReference {id} {_word(identifier)}\t{one_line(name)}"
            )

    for label in [] if given else document.extras.get("entities", ()):
        known = label.identifier not in (None, "", "-")
        add(next(fresh["T"]), label, [(label.identifier or "", label.text)] if known else [])
    for mention, id in found:
        genes = [(f"NCBIGene:{gene.id}", gene.symbol) for gene in mention.genes]
        add(id or next(fresh["T"]), Entity(mention.start, mention.end, "", mention.type), genes)
    lines.sort(key=lambda line: line[0] != "T")
    return "".join(f"{line}\n" for line in lines)


def _unused_ids(kind: str, taken: set[str]) -> Iterator[str]:
    return (id for number in count(1) if (id := f"{kind}{number}") not in taken)


def _word(text: str) -> str:
    return "_".join(one_line(text).split()) or "_"


def _fragments(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """brat splits a label where a line ends."""
    return [piece.span() for piece in re.compile(r"[^\r\n]+").finditer(text, start, end)]


def saver(save: Callable[[str, bytes], object]) -> Callable[[Document], None]:
    """Gives each document a safe file name of its own, even where letter case doesn't count."""
    uses: dict[str, int] = {}

    def write(document: Document) -> None:
        if document.deleted:
            return
        name = base = _UNSAFE_IN_NAME.sub("_", encodable(document.id or "_"))[:60]
        while name.lower() in uses:
            uses[base.lower()] += 1
            name = f"{base}-{uses[base.lower()]}"
        uses[name.lower()] = 1
        # A NUL would mark the file as damaged, and an opening U+FEFF would shift the offsets.
        text = re.sub("\0|^\ufeff", " ", encodable(document.text))
        save(f"{name}.txt", text.encode())
        save(f"{name}.ann", render(document).encode())

    return write


def folder_writer(folder: Path) -> Callable[[Document], None]:
    return saver(lambda name, content: (folder / name).write_bytes(content))


@contextmanager
def writer(
    stream: BinaryIO, provenance: Mapping[str, Any], facts: GeneFacts
) -> Iterator[Callable[[Document], None]]:
    """A stream gets the files as a ZIP archive."""
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        yield saver(archive.writestr)
