"""Memory-mapped arrays: plain ones, lists of numbers, lists of strings, and tries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import marisa_trie
import numpy as np
from numpy.typing import ArrayLike

from genelink.ragged import Array


def save_array(folder: Path, name: str, values: ArrayLike, dtype: type | None = None) -> None:
    """Save non-negative integers, by default in the narrowest type that holds them."""
    array = np.asarray(values)
    np.save(folder / f"{name}.npy", array.astype(dtype or np.min_scalar_type(array.max(initial=0))))


def load_array(folder: Path, name: str) -> Array:
    # A plain view, since indexing numpy's memmap subclass is several times slower.
    array: Array = np.load(folder / f"{name}.npy", mmap_mode="r").view(np.ndarray)
    return array


def load_trie(folder: Path, name: str) -> marisa_trie.Trie:
    return marisa_trie.Trie().mmap(str(folder / f"{name}.trie"))


def save_trie(folder: Path, name: str, keys: Iterable[str]) -> marisa_trie.Trie:
    trie = marisa_trie.Trie(sorted(keys))
    trie.save(str(folder / f"{name}.trie"))
    return trie


def _offsets(folder: Path, name: str) -> memoryview:
    """Lengths are stored, as offsets would hardly compress."""
    lengths = load_array(folder, f"{name}.lengths")
    offsets = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, dtype=np.uint32, out=offsets[1:])
    return offsets.data  # a memoryview gives Python integers, and quickly


class Ragged:
    """A list of lists of integers."""

    def __init__(self, folder: Path, name: str) -> None:
        self._offsets = _offsets(folder, name)
        self._values = load_array(folder, name)
        self._view = self._values.data

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> memoryview:
        return self._view[self._offsets[index] : self._offsets[index + 1]]

    def span(self, index: int) -> slice:
        return slice(self._offsets[index], self._offsets[index + 1])

    def array(self, index: int) -> Array:
        return self._values[self.span(index)]

    @staticmethod
    def save(folder: Path, name: str, lists: Sequence[Sequence[int]]) -> None:
        save_array(folder, f"{name}.lengths", np.fromiter(map(len, lists), np.int64))
        save_array(folder, name, np.fromiter(chain.from_iterable(lists), np.int64))

    @staticmethod
    def save_inverse(folder: Path, name: str, owners: ArrayLike, size: int) -> None:
        """Save, for each of `size` owners, the positions at which it stands in `owners`."""
        numbers = np.asarray(owners, np.int64)
        save_array(folder, f"{name}.lengths", np.bincount(numbers, minlength=size))
        save_array(folder, name, np.argsort(numbers, kind="stable"))


class Strings:
    """A list of strings."""

    def __init__(self, folder: Path, name: str) -> None:
        self._offsets, self._bytes = _offsets(folder, name), load_array(folder, name).data

    def __getitem__(self, index: int) -> str:
        return str(self._bytes[self._offsets[index] : self._offsets[index + 1]], "utf-8")

    @staticmethod
    def save(folder: Path, name: str, strings: Iterable[str]) -> None:
        encoded = [string.encode() for string in strings]
        save_array(folder, f"{name}.lengths", np.fromiter(map(len, encoded), np.int64))
        save_array(folder, name, np.frombuffer(b"".join(encoded), np.uint8), np.uint8)
