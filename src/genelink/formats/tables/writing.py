"""Spreadsheets: a row for each mention, or a row for each gene of a document."""

from __future__ import annotations

import codecs
import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from genelink.document import Document, Gene, Mention
from genelink.formats.gene_facts import GeneFacts
from genelink.formats.labels import one_line
from genelink.formats.tables.cells import FIRST_COLUMN, neutralize

_GENE = ("gene_id", "symbol", "taxon", "species")
_MENTION_COLUMNS = ("start", "end", "mention", "type", *_GENE, "confidence", "excerpt")
_GENE_COLUMNS = (*_GENE, "count", "confidence", "names", "excerpt")
_CONTEXT = 80
"""Characters on either side of a mention in its excerpt, at most."""


def row_writer(
    stream: BinaryIO, separator: str
) -> Callable[[Iterable[Sequence[str | float | None]]], None]:
    """Writes rows of CSV or TSV in which no text is a formula or breaks its line."""
    if separator == ",":
        stream.write(codecs.BOM_UTF8)  # Excel takes a CSV file without one for Windows-1252
    lines = io.StringIO()
    # Quoting all text keeps a semicolon in it from starting a cell where that is the separator.
    rows = csv.writer(
        lines,
        delimiter=separator,
        lineterminator="\n",
        quoting=csv.QUOTE_NONNUMERIC if separator == "," else csv.QUOTE_MINIMAL,
    )

    def write(values: Iterable[Sequence[str | float | None]]) -> None:
        rows.writerows(
            [neutralize(one_line(cell)) if isinstance(cell, str) else cell for cell in row]
            for row in values
        )
        stream.write(lines.getvalue().encode())
        lines.seek(0)
        lines.truncate()

    return write


@contextmanager
def writer(
    stream: BinaryIO, provenance: Mapping[str, Any], facts: GeneFacts, separator: str, by_gene: bool
) -> Iterator[Callable[[Document], None]]:
    """A document with nothing to list gets a row with its ID alone."""
    columns = [*(_GENE_COLUMNS if by_gene else _MENTION_COLUMNS), *facts.columns]
    list_rows = _gene_rows if by_gene else _mention_rows
    write_rows = row_writer(stream, separator)

    def write(document: Document) -> None:
        if not document.deleted:
            rows = list(list_rows(document, facts)) or [{}]
            write_rows([document.id, *map(row.get, columns)] for row in rows)

    write_rows([[FIRST_COLUMN, *columns]])
    yield write


def _mention_rows(document: Document, facts: GeneFacts) -> Iterator[dict[str, Any]]:
    for mention in document.mentions:
        row = {
            "start": mention.start,
            "end": mention.end,
            "mention": mention.text,
            "type": mention.type,
            "excerpt": excerpt(document.text, mention),
        }
        yield from [row | _gene_cells(gene, facts) for gene in mention.genes] or [row]


def _gene_rows(document: Document, facts: GeneFacts) -> Iterator[dict[str, Any]]:
    """The most confident first, each with the excerpt of its most confident mention."""
    best: dict[int, tuple[Gene, Mention]] = {}
    names: dict[int, Counter[str]] = {}
    for mention in document.mentions:
        for gene in mention.genes:
            names.setdefault(gene.id, Counter())[mention.text] += 1
            if gene.id not in best or gene.confidence > best[gene.id][0].confidence:
                best[gene.id] = gene, mention
    for gene, mention in sorted(best.values(), key=lambda found: -found[0].confidence):
        yield _gene_cells(gene, facts) | {
            "count": names[gene.id].total(),
            "names": " | ".join(names[gene.id]),
            "excerpt": excerpt(document.text, mention),
        }


def _gene_cells(gene: Gene, facts: GeneFacts) -> dict[str, Any]:
    return {
        "gene_id": gene.id,
        "symbol": gene.symbol,
        "taxon": gene.taxon,
        "species": facts.species(gene.taxon),
        "confidence": round(gene.confidence, 4),
        **{name: ";".join(map(str, found)) for name, found in facts.requested(gene.id).items()},
    }


def excerpt(text: str, mention: Mention) -> str:
    """The mention among the whole words near it in its paragraph."""
    start, end = max(mention.start - _CONTEXT, 0), mention.end + _CONTEXT
    before, after = text[start : mention.start], text[mention.end : end]
    if "\n\n" in before:
        before = before.rpartition("\n\n")[2]
    elif start:
        before = before.partition(" ")[2]
    if "\n\n" in after:
        after = after.partition("\n\n")[0]
    elif end < len(text):
        after = after.rpartition(" ")[0]
    return (before + mention.text + after).strip()
