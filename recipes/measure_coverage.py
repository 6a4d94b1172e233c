"""Measure how much of the labelled genes in PubTator files the shipped gene table covers.

    python recipes/measure_coverage.py DATA/train/*.pubtator

Counts each distinct triple of document, name and gene once, and leaves out enumerations.
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from pathlib import Path

from genelink import formats
from genelink.kb.species import species_of
from genelink.kb.store import GeneTable
from genelink.text.keys import bag_key, name_key

COLUMNS = ("ID in the table", "Key finds the gene", "Or an ortholog", "Or the bag does")


def hits(table: GeneTable, name: str, row: int | None) -> list[bool]:
    if row is None:
        return [False] * len(COLUMNS)
    group = set(table.orthologs(row).tolist())
    by_key = {entry.row for entry in table.exact(name_key(name))}
    by_bag = {entry.row for entry in table.by_bag(bag_key(name))}
    return [True, row in by_key, bool(group & by_key), bool(group & (by_key | by_bag))]


def main(paths: list[Path]) -> None:
    table = GeneTable()
    links = [
        (document.id, mention.text, mention.genes[0])
        for path in paths
        for document in formats.read_documents(path)
        for mention in document.mentions
        if len(mention.genes) == 1
    ]
    labelled_taxa = {gene.id: species_of(gene.taxon) for *_, gene in links if gene.taxon}
    totals: Counter[str] = Counter()
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for _, name, gene_id in {(document, name, gene.id) for document, name, gene in links}:
        row = table.row(gene_id)
        taxon = labelled_taxa.get(gene_id, 0) if row is None else int(table.taxa[row])
        species = table.taxon_name(taxon) if taxon in table.table_taxa else "Other or not given"
        for label in (species, "All"):
            totals[label] += 1
            found[label].update(dict(zip(COLUMNS, hits(table, name, row), strict=True)))
    print("| Species | Names |", " | ".join(COLUMNS), "|")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for label, total in sorted(totals.items(), key=lambda item: (-item[1], item[0])):
        shares = (f"{100 * found[label][column] / total:.1f}%" for column in COLUMNS)
        print(f"| {label} | {total:,} |", " | ".join(shares), "|")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main([Path(argument) for argument in sys.argv[1:]])
