"""The learned linker's counts of names, under today's gene IDs and with a user's own added."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from genelink.kb.history import WITHDRAWN, History
from genelink.link.learned.usage import NO_GENE, Usage


class AdaptedUsage(Usage):
    def __init__(self, usages: Sequence[Usage], history: History) -> None:
        self._usages, self._history = usages, history

    def of_name(self, key: str) -> list[tuple[int, int, int]]:
        labelled: Counter[int] = Counter()
        mined: Counter[int] = Counter()
        for usage in self._usages:
            for gene_id, in_labelled, in_mined in usage.of_name(key):
                current = self._history.current(gene_id)
                if current != WITHDRAWN or gene_id == NO_GENE:
                    labelled[current] += in_labelled
                    mined[current] += in_mined
        return [(gene_id, labelled[gene_id], mined[gene_id]) for gene_id in sorted(labelled)]

    def of_gene(self, gene_id: int) -> tuple[int, int]:
        gene_ids = [gene_id, *self._history.former(gene_id)]
        counts = [usage.of_gene(each) for usage in self._usages for each in gene_ids]
        return sum(labelled for labelled, _ in counts), sum(mined for _, mined in counts)
