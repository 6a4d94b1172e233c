"""The text that profiles are made from."""

from __future__ import annotations

import logging
import lzma
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from genelink import formats
from genelink.document import Document
from genelink.errors import InputError
from genelink.formats.source import read_lines
from genelink.text.keys import name_key
from genelink.train import corpora, unlabelled

SUMMARIES = Path("knowledge", "refseq_gene_summary.tsv.xz")
_MAX_SHARERS = 20
_CREDIT = re.compile(r"\[(?:provided|supplied) by[^\]]*\]|\(?(?:PubMed|MIM):? ?\d+\)?")
_TITLE_START = 60
"""Characters of a title's key that identify it, even in a text whose title isn't marked."""

log = logging.getLogger(__name__)


class HeldOut:
    """The abstracts that linkers are tuned or scored on, known by PMID and by title."""

    def __init__(self, data: Path) -> None:
        self._pmids = {line.content.strip() for line in read_lines(data / "test" / "pmids.txt")}
        self._titles: set[str] = set()
        for path in [*data.glob("train/*.pubtator"), *data.glob("test/*.pubtator")]:
            for document in formats.read_documents(path):
                self._pmids.add(document.id or "")
                self._titles.update(_title_keys(document))

    def __contains__(self, document: Document) -> bool:
        return document.id in self._pmids or not self._titles.isdisjoint(_title_keys(document))


def _title_keys(document: Document) -> set[str]:
    starts = document.text[: document.title_end or 0], document.text[: 3 * _TITLE_START]
    return {name_key(start)[:_TITLE_START] for start in starts} - {""}


def documents(data: Path, texts: Sequence[Path]) -> Iterator[tuple[Document, bool]]:
    """Each text that isn't held out, and whether it stands for its paper, as an abstract does."""
    held_out = HeldOut(data)
    seen: set[str | None] = set()
    for document in chain(unlabelled.abstracts(data), corpora.machine_labelled(data)):
        if not (document.id and document.id in seen) and document not in held_out:
            seen.add(document.id)
            yield document, True
    for document in unlabelled.paragraphs(data):
        if document not in held_out:
            yield document, False
    for path in texts:
        for document in formats.read_documents(path, report=lambda bad: log.warning("%s", bad)):
            if not (document.id and document.id in seen) and document not in held_out:
                yield document, True


def summaries(data: Path) -> dict[int, str]:
    """RefSeq's summaries by gene ID, without those that a whole class of genes shares."""
    try:
        with lzma.open(data / SUMMARIES, "rt", encoding="utf-8") as lines:
            rows = [line.split("\t") for line in lines]
    except (OSError, EOFError, lzma.LZMAError) as error:
        raise InputError(f"Cannot read {data / SUMMARIES}: {error}.") from error
    found = {int(row[1]): _CREDIT.sub("", row[-1]) for row in rows if row[0].isdecimal()}
    sharers = Counter(found.values())
    return {gene: text for gene, text in found.items() if sharers[text] <= _MAX_SHARERS}
