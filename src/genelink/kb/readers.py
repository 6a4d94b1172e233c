"""Streaming readers of the upstream files, plain or gzipped, with old or new headers."""

from __future__ import annotations

import csv
import gzip
import re
import zlib
from collections.abc import Callable, Container, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

from genelink.errors import InputError
from genelink.kb.history import WITHDRAWN, Retirement

Record = TypeVar("Record")


class GeneInfo(NamedTuple):
    taxon: int
    gene_id: int
    symbol: str
    locus_tag: str
    synonyms: list[str]
    xrefs: list[str]
    location: str
    description: str
    gene_type: str
    authority_symbol: str
    authority_name: str
    designations: list[str]


class CellLine(NamedTuple):
    name: str
    synonyms: list[str]
    taxon: int  # 0 if the file gives none, or several
    references: int


class ExtraName(NamedTuple):
    kind: str
    gene_ids: list[int]
    name: str


def lines(path: Path) -> Iterator[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for line in file:
                yield line.rstrip("\n")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Download it again.") from error


def _records(
    path: Path,
    layout: str,
    parse: Callable[[list[str]], Record],
    taxa: Container[int] | None = None,
    separator: str = "\t",
) -> Iterator[Record]:
    """Parse the rows of a table, or those whose first column is one of `taxa`."""
    for number, line in enumerate(lines(path), 1):
        if line.startswith(("#", "tax_id\t")) or not line.strip():
            continue
        try:
            if taxa is None or int(line[: line.index(separator)]) in taxa:
                yield parse(line.split(separator))
        except (ValueError, IndexError) as error:
            raise InputError(
                f"{path}, line {number}: not a row of {layout}. Correct the line, or download "
                "the file again."
            ) from error


def _value(field: str) -> str:
    return "" if field == "-" else field


def split_values(field: str) -> list[str]:
    """The items of a `|`-separated field, in which `-` stands for none."""
    return [item for part in field.split("|") if (item := _value(part.strip()))]


def _gene_info(fields: list[str]) -> GeneInfo:
    return GeneInfo(
        taxon=int(fields[0]),
        gene_id=int(fields[1]),
        symbol=fields[2],
        locus_tag=_value(fields[3]),
        synonyms=split_values(fields[4]),
        xrefs=split_values(fields[5]),
        location=_value(fields[7]) or _value(fields[6]),
        description=_value(fields[8]),
        gene_type=fields[9],
        authority_symbol=_value(fields[10]),
        authority_name=_value(fields[11]),
        designations=split_values(fields[13]),
    )


def gene_info(path: Path, taxa: Container[int] | None = None) -> Iterator[GeneInfo]:
    return _records(path, "NCBI's gene_info", _gene_info, taxa)


def gene2pubmed(path: Path, taxa: Container[int]) -> Iterator[tuple[int, int]]:
    """Gene ID and PMID."""
    return _records(path, "NCBI's gene2pubmed", lambda f: (int(f[1]), int(f[2])), taxa)


def gene2go(path: Path, taxa: Container[int]) -> Iterator[tuple[int, str, str]]:
    """Gene ID, GO ID and term name, without negated annotations and "no data" placeholders."""
    rows = _records(path, "NCBI's gene2go", lambda f: (int(f[1]), f[2], f[3], f[4], f[5]), taxa)
    for gene_id, term, evidence, qualifier, name in rows:
        if evidence != "ND" and not qualifier.startswith("NOT"):
            yield gene_id, term, name


def gene_history(path: Path, taxa: Container[int]) -> Iterator[Retirement]:
    def parse(fields: list[str]) -> Retirement:
        return Retirement(int(fields[2]), int(_value(fields[1]) or WITHDRAWN), _value(fields[3]))

    return _records(path, "NCBI's gene_history", parse, taxa)


def gene_summary(path: Path, taxa: Container[int]) -> Iterator[tuple[int, str]]:
    """Gene ID and summary."""
    return _records(path, "NCBI's gene_summary", lambda f: (int(f[1]), f[3]), taxa)


def obo(path: Path) -> Iterator[tuple[str, str]]:
    """Each of a term's IDs with its name, which is "" if the term is obsolete."""
    tags: dict[str, list[str]] = {}
    for line in chain(lines(path), ["[End]"]):
        if line.startswith("["):
            name = "" if "true" in tags.get("is_obsolete", ()) else tags.get("name", [""])[0]
            yield from ((term, name) for term in tags.get("id", []) + tags.get("alt_id", []))
            tags = {}
        else:
            tag, _, value = line.partition(":")
            tags.setdefault(tag, []).append(value.partition(" ! ")[0].strip())


def gene_orthologs(path: Path, taxa: Container[int]) -> Iterator[tuple[int, int]]:
    """Pairs of gene IDs."""
    return _records(path, "NCBI's gene_orthologs", lambda f: (int(f[1]), int(f[4])), taxa)


def homologene(path: Path) -> Iterator[tuple[int, int]]:
    """Group number and gene ID."""
    return _records(path, "homologene.data", lambda f: (int(f[0]), int(f[2])))


def taxon_names(path: Path) -> Iterator[tuple[int, str, str]]:
    """Taxon, name and name class, from names.dmp."""
    return _records(
        path, "names.dmp", lambda f: (int(f[0]), f[1], f[3].rstrip("\t|")), separator="\t|\t"
    )


def taxon_nodes(path: Path) -> Iterator[tuple[int, int, str]]:
    """Taxon, parent and rank, from nodes.dmp."""
    return _records(path, "nodes.dmp", lambda f: (int(f[0]), int(f[1]), f[2]), separator="\t|\t")


def hgnc(path: Path) -> Iterator[dict[str, str]]:
    """The rows of hgnc_complete_set that have an NCBI Gene ID, by column name."""
    rows = csv.DictReader(lines(path), delimiter="\t", restval="")
    if not {"symbol", "entrez_id"} <= set(rows.fieldnames or ()):
        raise InputError(
            f"{path} lacks the columns 'symbol' and 'entrez_id'. Download HGNC's complete set "
            "as tab-separated text."
        )
    return (row for row in rows if row["entrez_id"].isdecimal())


def famplex(path: Path, columns: int) -> Iterator[list[str]]:
    """The rows of one of FamPlex's CSV files, which have at least so many columns."""
    rows = csv.reader(lines(path))
    for row in filter(None, rows):
        if len(row) < columns:
            raise InputError(
                f"{path}, line {rows.line_num}: expected {columns} columns. Download it again."
            )
        yield row


def cellosaurus(path: Path) -> Iterator[CellLine]:
    entry: dict[str, list[str]] = {}
    for line in lines(path):
        if line[2:5] == "   ":
            entry.setdefault(line[:2], []).append(line[5:])
        elif line.startswith("//") and "ID" in entry:
            taxa = re.findall(r"NCBI_TaxID=(\d+)", " ".join(entry.get("OX", [])))
            yield CellLine(
                name=entry["ID"][-1],
                synonyms=[name for names in entry.get("SY", []) for name in names.split("; ")],
                taxon=int(taxa[0]) if len(taxa) == 1 else 0,
                references=len(entry.get("RX", [])),
            )
            entry = {}


def extra_names(path: Path, kinds: Container[str]) -> Iterator[ExtraName]:
    """Rows of kind, gene IDs and name; docs/gene-table.md describes the file."""

    def parse(fields: list[str]) -> ExtraName:
        kind = fields[0].strip().lower()
        if kind not in kinds:
            raise ValueError(kind)
        return ExtraName(kind, [int(i) for i in split_values(fields[1])], fields[2].strip())

    return _records(path, "extra names (kind, gene IDs and name, between tabs)", parse)
