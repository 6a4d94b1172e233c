"""What the gene table itself says of an identifier or a name, with no model's guess."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cached_property

from genelink.kb.species import MODEL_SPECIES
from genelink.kb.store import GeneTable, GeneType, NameEntry, NameKind
from genelink.text.keys import bag_key, name_key, name_terms

_GENE_ID = re.compile(
    r"(?:(?:ncbi[ _]?gene|entrez(?:[ _]?gene)?|gene[ _]?id|loc)[:\s]*)?(\d{1,10})(?:\.0+)?",
    re.IGNORECASE,
)
_XREF = re.compile(
    r"(HGNC:\d+)|(?:ENSEMBL:)?(ENS[A-Z]*G\d+)(?:\.\d+)?"
    r"|(?:UNIPROT(?:KB)?:)?([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})(?:-\d+)?"
)
_DIGITS = re.compile(r"\d+")
_SPECIES_ORDER = {taxon: place for place, taxon in enumerate(MODEL_SPECIES)}


def gene_id_in(text: str) -> int | None:
    """The number of `7157`, `7157.0`, `GeneID:7157` or `LOC7157`."""
    found = _GENE_ID.fullmatch(text)
    return int(found[1]) if found else None


def _numbers(name: str) -> list[str]:
    """Their order matters: `member 1 pseudogene 5` is not `member 5 pseudogene 1`."""
    return [term for term in name_terms(name) if term.isdigit()]


def species_rank(taxon: int) -> tuple[int, int]:
    """Sorts the most studied species first."""
    return _SPECIES_ORDER.get(taxon, len(_SPECIES_ORDER)), taxon


class Lookup:
    """Each method gives rows of the table, the best-known gene first."""

    def __init__(self, table: GeneTable) -> None:
        self._table = table
        self._taxa = table.taxa.data

    def entries(self, name: str, taxa: Container[int]) -> list[NameEntry]:
        """These species' names that differ from it at most in letter case and punctuation."""
        found = [e for e in self._table.exact(name_key(name)) if self._taxa[e.row] in taxa]
        # Keys drop punctuation, and RP11-1.2 is not RP1-11.2.
        numbers = _DIGITS.findall(name)
        return [entry for entry in found if _DIGITS.findall(entry.name) == numbers]

    def official(self, name: str, entries: list[NameEntry]) -> list[int]:
        """The genes whose symbol this is: in this very letter case, or else in another."""
        symbols = [entry for entry in entries if entry.kind & NameKind.SYMBOL.value]
        same = [entry for entry in symbols if entry.name == name]
        rows = self.rows(same or [e for e in symbols if e.name.lower() == name.lower()])
        # NCBI also lists mapped traits and the like, under symbols that true genes may have.
        genes = [row for row in rows if self._table.gene_types.item(row) != GeneType.OTHER]
        return genes or rows

    def reworded(self, name: str, taxa: Container[int]) -> list[int]:
        """The genes that have these words as a name, in any order and with any filler."""
        entries = self._table.by_bag(bag_key(name)) if " " in name else []
        numbers = _numbers(name)
        return self.rows(
            e for e in entries if self._taxa[e.row] in taxa and _numbers(e.name) == numbers
        )

    def cross_referenced(self, identifier: str) -> list[int]:
        """The genes of an HGNC, Ensembl or UniProt ID."""
        found = _XREF.fullmatch(identifier.upper())
        return self._by_xref.get(found[found.lastindex or 0], []) if found else []

    def with_orthologs(self, row: int) -> list[int]:
        """A gene, and then one ortholog in each other species."""
        orthologs = self._table.orthologs(row).tolist()
        by_taxon: dict[int, int] = {}
        for each in (row, *sorted(orthologs, key=lambda r: species_rank(self._taxa[r]))):
            by_taxon.setdefault(self._taxa[each], each)
        return list(by_taxon.values())

    def rows(self, entries: Iterable[NameEntry]) -> list[int]:
        return self.by_fame(entry.row for entry in entries)

    def by_fame(self, rows: Iterable[int]) -> list[int]:
        papers = self._table.group_publications
        return sorted(set(rows), key=lambda r: (-papers.item(r), species_rank(self._taxa[r]), r))

    @cached_property
    def _by_xref(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row in range(len(self._table)):
            for xref in self._table.prefixed_xrefs(row):
                rows[xref if xref.startswith("HGNC:") else xref.partition(":")[2]].append(row)
        return rows
