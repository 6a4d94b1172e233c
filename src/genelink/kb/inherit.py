"""What an updated table takes over from the one before it, under today's gene IDs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from genelink.kb.families import Family
from genelink.kb.gene import Gene
from genelink.kb.history import WITHDRAWN
from genelink.kb.model import GeneType, NameKind
from genelink.kb.store import GeneTable

_TYPE_NAMES: dict[int, str] = {
    GeneType.PROTEIN_CODING: "protein-coding",
    GeneType.NCRNA: "ncRNA",
    GeneType.PSEUDO: "pseudo",
    GeneType.OTHER: "other",
}
_OFFICIAL = int(NameKind.SYMBOL | NameKind.FULL_NAME)


class Inheritance:
    def __init__(self, table: GeneTable, successors: Mapping[int, int]) -> None:
        self._table = table
        self._old_ids: list[int] = table.ids.tolist()
        self._ids = [successors.get(gene_id, gene_id) for gene_id in self._old_ids]

    def merge_into(self, genes: dict[int, Gene]) -> None:
        """Only gene_history removes a gene, since a gene_info file may be partial or older."""
        # A gene that keeps its ID comes before those merged into it, so that it keeps its symbol.
        for row in sorted(range(len(self._ids)), key=lambda r: self._ids[r] != self._old_ids[r]):
            if (gene_id := self._ids[row]) != WITHDRAWN:
                old = self._gene(row)
                if genes.setdefault(gene_id, old) is not old:
                    _absorb(genes[gene_id], old)
                genes[gene_id].inherited = True

    def families(self) -> Iterator[Family]:
        for key, rows in self._table.families():
            yield key, [self._ids[row] for row in rows]

    def ortholog_pairs(self) -> Iterator[tuple[int, int]]:
        for group in range(len(self._table.group_fame)):
            members = (self._ids[row] for row in self._table.group_rows(group).tolist())
            yield from pairwise(gene_id for gene_id in members if gene_id != WITHDRAWN)

    def _gene(self, row: int) -> Gene:
        table = self._table
        names = {entry.name: entry.kind for entry in table.names(row)}
        return Gene(
            self._ids[row],
            table.taxa.item(row),
            next(iter(names)),
            _TYPE_NAMES[table.gene_types.item(row)],
            table.location(row),
            names,
            table.prefixed_xrefs(row),
            table.go_terms(row),
            table.publications.item(row),
            table.summary(row),
        )


def _absorb(gene: Gene, old: Gene) -> None:
    """Names add up, and what is official no longer counts as former. Newer facts hold."""
    has_full_name = any(kind & NameKind.FULL_NAME.value for kind in gene.names.values())
    outdated = _OFFICIAL if has_full_name else NameKind.SYMBOL.value
    for name, kind in old.names.items():
        known = gene.names.get(name, 0)
        former = NameKind.FORMER.value if kind & outdated and not known else 0
        gene.names[name] = known | kind & ~outdated | former
    databases = {xref.partition(":")[0] for xref in gene.xrefs}
    gene.xrefs += [xref for xref in old.xrefs if xref.partition(":")[0] not in databases]
    gene.location = gene.location or old.location
    gene.go_terms = gene.go_terms or old.go_terms
    gene.publications = gene.publications or old.publications
    gene.summary = gene.summary or old.summary
