"""The tagged exports of literature databases and reference managers: MEDLINE (nbib) and RIS."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from genelink.document import Document
from genelink.formats.labels import citation
from genelink.formats.source import Line, Source

# A word processor may have changed the spaces and the dash.
_MEDLINE_TAG = re.compile(r"(?=[A-Z0-9\s]{4}[-–—])([A-Z][A-Z0-9]{1,3})\s*[-–—](?:\s|$)")
_RIS_TAG = re.compile(r"([A-Z][A-Z0-9])(?:\s\s[-–—]|\s-(?=\s|$))")
_PMID_NOTE = re.compile(r"(?:PMID: ?|pubmed(?:\.ncbi\.nlm\.nih\.gov)?/)(\d{1,9})\b")
_YEAR = re.compile(r"\d{4}")


@dataclass
class _Record:
    line: int
    fields: dict[str, list[list[str]]] = field(default_factory=dict)
    """For each tag, the lines of each of its values."""
    last: list[str] = field(default_factory=list)
    length: int = 0
    fault: tuple[int, str] | None = None

    def add(self, line: Line, tag: re.Match[str] | None, source: Source) -> None:
        self.length += len(line.text)
        if not self.fault and (fault := line.fault or source.record_fault(self.length)):
            self.fault = line.number, fault
        if tag and not (self.fault and tag[1] in self.fields):
            self.last = [line.content[tag.end() :].strip()]
            self.fields.setdefault(tag[1], []).append(self.last)
        elif not self.fault:
            self.last.append(line.content.strip())

    def values(self, tag: str) -> list[str]:
        return [" ".join(filter(None, lines)) for lines in self.fields.get(tag, ())]

    def first(self, *tags: str) -> str:
        """The first of these tags that has a value. A repeated tag continues it."""
        joined = (" ".join(filter(None, self.values(tag))) for tag in tags)
        return next(filter(None, joined), "")

    def year(self, *tags: str) -> str | None:
        found = _YEAR.search(self.first(*tags))
        return found[0] if found else None

    def finish(self, source: Source, convert: Callable[[_Record], Document]) -> Iterator[Document]:
        if self.fault:
            source.skip(*self.fault)
            return
        document = convert(self)
        if fault := source.text_fault(len(document.text)):
            source.skip(self.line, fault)
        else:
            yield document


def read_medline(source: Source) -> Iterator[Document]:
    """A record opens with its PMID, or in PMC's exports with its PMCID."""
    record, after_gap = None, True
    for line in source:
        if not line.content.strip():
            after_gap = True
            continue
        tag = _MEDLINE_TAG.match(line.content)
        name = tag[1] if tag else ""
        # A damaged line after an empty one is most likely a record's first.
        if _opens_medline_record(name, record) or (after_gap and line.fault and not tag):
            if record:
                yield from record.finish(source, _from_medline)
            record = _Record(line.number)
        after_gap = False
        if record:
            record.add(line, tag, source)
            if not line.text.endswith(("\n", "\r")) and _is_cut(record):
                record.fault = record.fault or (record.line, "the file ends inside this record.")
        elif line.fault:
            source.skip(line.number, line.fault)
    if record:
        yield from record.finish(source, _from_medline)


def _opens_medline_record(tag: str, current: _Record | None) -> bool:
    if not current:
        return bool(tag)
    if tag == "PMID":
        return current.fields.keys() != {"PMC"}
    return tag in ("PMC", "TI") and tag in current.fields


def _is_cut(record: _Record) -> bool:
    """NLM's own records, which name their owner or status, end with dates and a source."""
    tags = record.fields.keys()
    return bool(tags & {"OWN", "STAT"}) and not tags & {"EDAT", "CRDT", "SO"}


def _from_medline(record: _Record) -> Document:
    ids = record.values("AID") + record.values("LID")
    return citation(
        record.first("TI", "TT", "BTI"),
        record.first("AB", "OAB"),
        record.first("PMID", "PMC") or None,
        pmcid=record.first("PMC"),
        doi=next((id.removesuffix(" [doi]") for id in ids if id.endswith(" [doi]")), None),
        journal=record.first("JT", "TA", "BTI"),
        year=record.year("DP"),
    )


def read_ris(source: Source) -> Iterator[Document]:
    """A record runs from TY to ER. What stands between records is not part of any."""
    record = None
    for line in source:
        tag = _RIS_TAG.match(line.content)
        name = tag[1] if tag else ""
        if record and (name == "ER" or (name == "TY" and "TY" in record.fields)):
            yield from record.finish(source, _from_ris)
            record = None
        if not record and name not in ("", "ER"):
            record = _Record(line.number)
        if record:
            record.add(line, tag, source)
        elif line.fault:
            source.skip(line.number, line.fault)
    if record:
        source.skip(*record.fault or (record.line, "the file ends inside this record: no ER line."))


def _from_ris(record: _Record) -> Document:
    doi = record.first("DO")
    return citation(
        record.first("TI", "T1", "CT", "BT"),
        record.first("AB", "N2"),
        _ris_pmid(record) or doi or record.first("AN", "ID") or None,
        doi=doi,
        journal=record.first("JF", "T2", "JO", "JA"),
        year=record.year("PY", "Y1", "DA"),
    )


def _ris_pmid(record: _Record) -> str | None:
    """RIS has no tag for it, so each database chose its own."""
    database = record.first("DB", "DP").lower()
    places = {"scopus": "C2", "embase": "C5", "pubmed": "AN", "medline": "AN", "nlm": "AN"}
    for name, tag in places.items():
        if name in database and (value := record.first(tag)).isdigit():
            return value
    return pmid_in(" ".join(record.values("UR")))


def pmid_in(note: str) -> str | None:
    found = _PMID_NOTE.search(note)
    return found[1] if found else None
