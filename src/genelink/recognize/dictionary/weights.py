"""The weights of a linear model, under its features' names."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from genelink.kb.arrays import load_array, load_trie, save_trie
from genelink.ragged import Array


class Weights:
    """A row of `values` for each feature. Row 0 is zero, and stands for any unknown feature."""

    def __init__(self, features: Sequence[str], values: Array) -> None:
        self.rows = {feature: row for row, feature in enumerate(features, 1)}
        # Rounded as it will be stored, so that a model answers the same before and after saving.
        self.values = np.insert(values.astype(np.float16), 0, 0, axis=0).astype(np.float64)

    @classmethod
    def open(cls, folder: Path, name: str) -> Self:
        features = sorted(load_trie(folder, name).keys())
        return cls(features, load_array(folder, name))

    def save(self, folder: Path, name: str) -> None:
        save_trie(folder, name, self.rows)
        rows = [self.rows[feature] for feature in sorted(self.rows)]
        np.save(folder / f"{name}.npy", self.values[rows].astype(np.float16))

    def find(self, features: Iterable[str]) -> list[int]:
        row = self.rows.get
        return [row(feature, 0) for feature in features]
