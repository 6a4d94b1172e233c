"""How often each name has meant each gene, in labelled and in unlabelled text."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import marisa_trie

NO_GENE = 0
"""The gene ID under which a name's uses for a family are counted."""
ANY_NAME = "#"
"""With a gene ID after it, the key under which all uses of that gene are counted."""

Counts = Counter[tuple[str, int]]
"""Documents by name key and gene ID."""
_RECORD, _MOST = "<IHH", 0xFFFF


class Usage:
    """Keyed by gene ID, so it holds for any gene table."""

    def __init__(self, records: marisa_trie.RecordTrie) -> None:
        self._records = records

    @classmethod
    def count(cls, labelled: Counts, mined: Counts) -> Usage:
        labelled, mined = _with_totals(labelled), _with_totals(mined)
        records = (
            (key, (gene, min(labelled[key, gene], _MOST), min(mined[key, gene], _MOST)))
            for key, gene in sorted({*labelled, *mined})
        )
        return cls(marisa_trie.RecordTrie(_RECORD, records))

    @classmethod
    def open(cls, path: Path) -> Usage:
        return cls(marisa_trie.RecordTrie(_RECORD).mmap(str(path)))

    def save(self, path: Path) -> None:
        self._records.save(str(path))

    def of_name(self, key: str) -> list[tuple[int, int, int]]:
        """(gene ID, labelled documents, unlabelled documents) for each sense."""
        return sorted(self._records.get(key, ()))

    def of_gene(self, gene_id: int) -> tuple[int, int]:
        """Labelled and unlabelled documents."""
        _, labelled, mined = self._records.get(f"{ANY_NAME}{gene_id}", [(0, 0, 0)])[0]
        return labelled, mined


def _with_totals(counts: Counts) -> Counts:
    totals = counts.copy()
    for (_, gene), count in counts.items():
        totals[f"{ANY_NAME}{gene}", gene] += count
    return totals
