"""Gene IDs that NCBI has retired, and the genes that took their place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genelink.kb.arrays import load_array, save_array

WITHDRAWN = 0
"""The successor of a gene that was discontinued, and not merged into another."""


class Retirement(NamedTuple):
    gene_id: int
    successor: int
    symbol: str


def final_successors(steps: Mapping[int, int], current: Container[int]) -> dict[int, int]:
    """Follow each chain of merges to its end. An ID that is in use again isn't retired."""
    final = {}
    for gene_id in steps:
        seen, successor = set(), gene_id
        while successor in steps and successor not in current and successor not in seen:
            seen.add(successor)
            successor = steps[successor]
        if seen:
            final[gene_id] = WITHDRAWN if successor in seen else successor
    return final


class History:
    """Empty for a table that was built without gene_history."""

    def __init__(self, folder: Path) -> None:
        self._retired = self._successors = np.zeros(0, np.uint32)
        if (folder / "retired_ids.npy").exists():
            self._retired = load_array(folder, "retired_ids")
            self._successors = load_array(folder, "successors")

    @staticmethod
    def save(folder: Path, successors: Mapping[int, int]) -> None:
        if retired := sorted(successors):
            save_array(folder, "retired_ids", retired)
            save_array(folder, "successors", [successors[gene_id] for gene_id in retired])

    def __len__(self) -> int:
        return len(self._retired)

    def items(self) -> Iterable[tuple[int, int]]:
        """Each retired ID with its successor."""
        return zip(self._retired.tolist(), self._successors.tolist(), strict=True)

    def current(self, gene_id: int) -> int:
        """The ID that stands for this one today: itself, its successor or WITHDRAWN."""
        return self._successor_of.get(gene_id, gene_id)

    def former(self, gene_id: int) -> list[int]:
        """The IDs that were merged into this one."""
        return self._merged_into.get(gene_id, [])

    @cached_property
    def _successor_of(self) -> dict[int, int]:
        return dict(self.items())

    @cached_property
    def _merged_into(self) -> dict[int, list[int]]:
        merged = defaultdict(list)
        for retired, successor in self.items():
            if successor != WITHDRAWN:
                merged[successor].append(retired)
        return merged
