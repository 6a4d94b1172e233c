"""PubTator: an `ID|t|title` line, an `ID|a|abstract` line, then tab-separated labels."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from genelink.document import Document
from genelink.formats.labels import Entity, add_labels, gene_ids, one_line, other_entities, titled
from genelink.formats.source import Source

_TEXT_LINE = re.compile(r"([^|\t]*)\|([taTA])\|(.*)")
_OFFSET = re.compile(r"[0-9]{1,18}")


@dataclass
class _Record:
    id: str
    line: int
    title: str = ""
    abstract: str | None = None
    labels: list[Entity] = field(default_factory=list)
    relations: list[list[str]] = field(default_factory=list)
    length: int = 0
    skipped: bool = False

    def add_row(self, content: str) -> str | None:
        """Take a label or a relation, or say what is wrong with the line."""
        id, *cells = content.split("\t")
        if not cells:
            return "expected `ID|t|title`, `ID|a|abstract` or a tab-separated label."
        if id.strip() != self.id:
            return "this label's ID is not that of the title above it."
        if not _OFFSET.fullmatch(cells[0]):
            self.relations.append(cells)
        elif len(cells) >= 4 and _OFFSET.fullmatch(cells[1]):
            start, end, text, kind, *rest = cells
            identifier = rest[0] if rest else None
            self.labels.append(
                Entity(int(start), int(end), text, kind.strip(), identifier, tuple(rest[1:]))
            )
        else:
            return "a label needs an ID, a start, an end, a text and a type, separated by tabs."
        return None

    def finish(self, source: Source) -> Iterator[Document]:
        if self.skipped:
            return
        document = titled(self.title, self.abstract or "", self.id or None)
        if fault := source.text_fault(len(document.text)):
            source.skip(self.line, fault)
            return
        add_labels(document, self.labels)
        if self.relations:
            document.extras["relations"] = self.relations
        yield document


def read(source: Source) -> Iterator[Document]:
    """Stream the documents. A bad text line costs its document; a bad label, only itself."""
    record = None
    for line in source:
        content, fault = line.content, line.fault
        if not content.strip():
            continue
        if text := _TEXT_LINE.fullmatch(content):
            id, is_title = text[1].strip(), text[2] in "tT"
            if not is_title and record and record.id == id and record.abstract is None:
                record.abstract = text[3]
            else:
                if record:
                    yield from record.finish(source)
                record = _Record(id, line.number, text[3])
                if not is_title:
                    fault = "this abstract has no `ID|t|title` line of its own above it."
        elif record is None:
            source.skip(line.number, fault or "expected a title line, `ID|t|title`.")
            continue
        elif record.skipped and content.partition("\t")[0].strip() == record.id:
            continue
        elif fault := fault or record.add_row(content):
            source.skip(line.number, fault)
            continue
        record.length += len(content)
        if not record.skipped and (fault := fault or source.record_fault(record.length)):
            source.skip(line.number, fault)
            record.skipped = True
    if record:
        yield from record.finish(source)


def render(document: Document) -> str:
    """One record. The format has no place for the provenance or a deletion, nor any escapes."""
    if document.deleted:
        return ""
    id = re.sub("[|\ufeff]", "_", one_line(document.id or "")).strip() or "_"
    text = one_line(document.text)
    title_end = len(text) if document.title_end is None else document.title_end
    labels = other_entities(document) + [
        Entity(m.start, m.end, m.text, m.type, gene_ids(m)) for m in document.mentions
    ]
    rows = [
        [str(label.start), str(label.end), label.text, label.type]
        + ([] if label.identifier is None else [label.identifier, *label.more])
        for label in sorted(labels, key=lambda label: (label.start, label.end))
    ]
    rows += document.extras.get("relations", ())
    lines = [f"{id}|t|{text[:title_end]}", f"{id}|a|{text[title_end + 1 :]}"]
    lines += ["\t".join([id, *map(one_line, row)]) for row in rows]
    return "\n".join(lines) + "\n\n"
