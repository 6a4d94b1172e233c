"""Writes what `genelink link` found."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, TextIO

from genelink.document import Candidate
from genelink.formats.tables.writing import row_writer

if TYPE_CHECKING:
    from genelink.names.matching import NameMatch

FORMATS = ("csv", "tsv", "jsonl", "table")
_COLUMNS = "row input status basis gene_id symbol full_name taxon candidates note".split()
_SHOWN = ("Row", "Input", "Status", "Basis", "Gene ID", "Symbol", "Candidates", "Note")


@dataclass
class Report:
    rows: Sequence[int]
    """Where each name stood in the input."""
    matches: Sequence[NameMatch]
    top: int
    provenance: Mapping[str, Any]
    species: Callable[[int], str]
    ranked: Sequence[list[Candidate]] | None = None
    """The linker's candidates, with their evidence, for names that were typed one by one."""

    def write(self, stream: TextIO, format: str) -> None:
        if format == "jsonl":
            stream.writelines(json.dumps(record) + "\n" for record in self._records())
        elif format == "table":
            self._show(stream)
        else:
            write_rows = row_writer(stream.buffer, "," if format == "csv" else "\t")
            write_rows([_COLUMNS])
            write_rows([cells.get(name) for name in _COLUMNS] for cells in self._cells())

    def _records(self) -> Iterator[dict[str, Any]]:
        for at, (row, match) in enumerate(zip(self.rows, self.matches, strict=True)):
            listed = match.genes if match.status == "matched" else match.genes[: self.top]
            record = {
                "row": row,
                "name": match.name,
                "status": match.status,
                "basis": match.basis,
                "genes": [gene._asdict() for gene in listed],
                "note": match.note,
            }
            if self.ranked is not None:
                record["candidates"] = [asdict(candidate) for candidate in self.ranked[at]]
            yield record | {"provenance": self.provenance}

    def _cells(self) -> Iterator[dict[str, Any]]:
        """Only a matched name fills the gene's columns, so that a guess is never copied as fact."""
        for row, match in zip(self.rows, self.matches, strict=True):
            cells: dict[str, Any] = {"row": row, "input": match.name, "status": match.status}
            cells |= {"basis": match.basis, "note": match.note}
            if match.status == "matched" and len(match.genes) == 1:
                cells |= zip(("gene_id", "symbol", "full_name", "taxon"), *match.genes, strict=True)
            elif match.status == "matched":
                cells["gene_id"] = ";".join(str(gene.id) for gene in match.genes)
                cells["symbol"] = ";".join(gene.symbol for gene in match.genes)
            else:
                listed = (f"{gene.symbol} ({gene.id})" for gene in match.genes[: self.top])
                cells["candidates"] = " | ".join(listed)
            yield cells

    def _show(self, stream: TextIO) -> None:
        from genelink.cli import views

        console = views.open_console(stream)
        names = [heading.lower().replace(" ", "_") for heading in _SHOWN]
        rows = ([str(cells.get(name, "")) for name in names] for cells in self._cells())
        views.show_table(console, _SHOWN, rows)
        for match, candidates in zip(self.matches, self.ranked or (), strict=False):
            if candidates or not match.genes:
                views.show_candidates(console, match.name, candidates, self.species)
