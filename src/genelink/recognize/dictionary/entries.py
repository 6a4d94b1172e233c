"""The dictionary's entries in a trie, and the search for them in a sentence."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple, Self

import marisa_trie
import numpy as np

from genelink.kb.arrays import load_array, load_trie, save_trie
from genelink.ragged import Array
from genelink.recognize.dictionary.names import entry_key, term_key
from genelink.text.keys import DASHES

MAX_KEY_LENGTH = 80
TAGGING_CUT, LINKING_CUT = -0.2, -0.8
"""The least margins with which the paper reports a name, and with which it links one."""
LOWEST_MARGIN = -1.5
_STEPS = 20
"""An entry's code is one byte: its margin in twentieths, and then a bit for `listed`."""
_DECODED = {code: ((code >> 1) / _STEPS, bool(code & 1)) for code in range(-128, 128)}


class Match(NamedTuple):
    """An entry that spans a sentence's words from `first` to `last`, inclusive."""

    first: int
    last: int
    margin: float
    listed: bool = False
    """Whether the gene table, at training time, had the name."""


class Entries:
    """`barriers` are common words with which no match begins or ends: `at 4` is not `AT4`."""

    def __init__(self, trie: marisa_trie.Trie, codes: Array, barriers: Iterable[str]) -> None:
        self._trie = trie
        self._codes = codes.data
        self._barriers = frozenset(barriers)
        self._no_edge = self._barriers | set(DASHES)

    @classmethod
    def build(
        cls, margins: Mapping[str, float], listed: Container[str], barriers: Iterable[str]
    ) -> Self:
        trie = marisa_trie.Trie(margins)
        codes = np.zeros(len(trie), np.int8)
        steps = (np.fromiter(margins.values(), float) * _STEPS).round().clip(-63, 63)
        codes[[trie[key] for key in margins]] = 2 * steps + [key in listed for key in margins]
        return cls(trie, codes, barriers)

    @classmethod
    def open(cls, folder: Path) -> Self:
        barriers = load_trie(folder, "barriers").keys()
        return cls(load_trie(folder, "entries"), load_array(folder, "codes"), barriers)

    def save(self, folder: Path) -> None:
        self._trie.save(str(folder / "entries.trie"))
        np.save(folder / "codes.npy", self._codes)
        save_trie(folder, "barriers", self._barriers)

    def __len__(self) -> int:
        return len(self._trie)

    def get(self, key: str) -> float | None:
        entry = self._trie.get(key)
        return None if entry is None else _DECODED[self._codes[entry]][0]

    def matches(self, words: Sequence[str]) -> list[Match]:
        """Every entry in a sentence, by first word and then by length."""
        keys = ["" if word in DASHES else term_key(word) for word in words]
        joined, offsets = "".join(keys), [0, *accumulate(map(len, keys))]
        edges = [at for at, word in enumerate(words) if word not in self._no_edge]
        ending_at = {offsets[at + 1]: at for at in edges}
        found = []
        for first in edges:
            if (entry := self._trie.get(entry_key(words[first : first + 1]))) is not None:
                found.append(Match(first, first, *_DECODED[self._codes[entry]]))
            start = offsets[first]
            for key, entry in self._trie.iter_prefixes_with_ids(
                joined[start : start + MAX_KEY_LENGTH]
            ):
                if (last := ending_at.get(start + len(key), first)) > first:
                    found.append(Match(first, last, *_DECODED[self._codes[entry]]))
        return found


def forward_maximum(matches: Sequence[Match], cut: float) -> list[Match]:
    """From left to right, the longest match that reaches the cut, then onward from its end."""
    chosen: list[Match] = []
    for match in matches:
        if match.margin >= cut:
            if not chosen or match.first > chosen[-1].last:
                chosen.append(match)
            elif match.first == chosen[-1].first:
                chosen[-1] = match
    return chosen
