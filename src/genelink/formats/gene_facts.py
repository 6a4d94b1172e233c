"""What the gene table adds to a gene in the output."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from genelink.kb.store import GeneTable
    from genelink.view.review import AnnotatorAt

_HUMAN = 9606
_DATABASES = {"hgnc": "HGNC", "uniprot": "UniProt", "ensembl": "Ensembl"}


def _shipped_table() -> GeneTable:
    from genelink.kb.store import GeneTable

    return GeneTable()


class GeneFacts:
    """Species names and, on request, cross-references and human orthologs.

    `open_table` is called only when a fact is needed. With `annotator_at`, a report can explain
    its genes.
    """

    def __init__(
        self,
        open_table: Callable[[], GeneTable] = _shipped_table,
        *,
        xrefs: bool = False,
        orthologs: bool = False,
        annotator_at: AnnotatorAt | None = None,
    ) -> None:
        self.annotator_at = annotator_at
        self._open_table, self._xrefs, self._orthologs = open_table, xrefs, orthologs
        self.columns: dict[str, type] = dict.fromkeys(_DATABASES if xrefs else (), str)
        """The names of the requested facts. Each is a list of values of this type."""
        if orthologs:
            self.columns |= {"human_ortholog_id": int, "human_ortholog_symbol": str}
        self.requested = lru_cache(maxsize=20_000)(self._requested)
        self.species = lru_cache(maxsize=1000)(self._species)

    @cached_property
    def table(self) -> GeneTable:
        return self._open_table()

    def _species(self, taxon: int) -> str:
        return self.table.taxon_name(taxon) if taxon else ""

    def _requested(self, gene_id: int) -> dict[str, list[Any]]:
        facts: dict[str, list[Any]] = {name: [] for name in self.columns}
        if not facts or (row := self.table.row(gene_id)) is None:
            return facts
        table = self.table
        if self._xrefs:
            known = table.xrefs(row)
            facts |= {name: known.get(database, []) for name, database in _DATABASES.items()}
        if self._orthologs:
            # A human gene stands for itself, not for the paralogs that its group may hold.
            group = [row] if table.taxa.item(row) == _HUMAN else table.orthologs(row).tolist()
            human = [other for other in group if table.taxa.item(other) == _HUMAN]
            facts["human_ortholog_id"] = [table.ids.item(other) for other in human]
            facts["human_ortholog_symbol"] = [table.symbol(other) for other in human]
        return facts
