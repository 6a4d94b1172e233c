"""Finds every name of the gene table in a row of tokens."""

from __future__ import annotations

from itertools import compress
from operator import add

import numpy as np
from numpy.typing import NDArray

from genelink.kb.store import GeneTable
from genelink.ragged import Array, Ints, ranges
from genelink.recognize.neural.tokens import MAY_BEGIN_NAME, RUN_KEY, RUN_TOKENS
from genelink.text.spellings import Facts, PairFacts, Spellings

WHOLE, FIRST, INSIDE, LAST = range(4)
"""A token's places in a name."""
_MAX_KEY_LENGTH = 64


class TableNames:
    def __init__(self, table: GeneTable) -> None:
        self._table = table
        self._keys = Facts(self._describe_keys, 2)
        self._longer = PairFacts(self._join, slot_bits=18)

    def mark(
        self, flags: NDArray[np.uint8], spellings: Spellings, rows: Array, stretches: Ints
    ) -> None:
        """In the column of its place, give each token the key flags of the names that it lies in.

        A name stays within tokens that have the same number in `stretches`.
        """
        firsts, lasts, kinds = self._find(spellings, rows, stretches)
        is_whole = firsts == lasts
        inner = np.maximum(lasts - firsts - 1, 0)
        tokens = np.concatenate((firsts, lasts, ranges(firsts + 1, inner)))
        places = np.full(len(tokens), INSIDE)
        places[: 2 * len(firsts)] = np.where(is_whole, WHOLE, [[FIRST], [LAST]]).ravel()
        kinds = np.concatenate((kinds, kinds, kinds.repeat(inner))).astype(np.uint8)
        np.bitwise_or.at(flags.reshape(-1), tokens * flags.shape[1] + places, kinds)

    def _find(self, spellings: Spellings, rows: Array, stretches: Ints) -> Array:
        """Each name's first token, last token and key flags. All names grow a run at a time."""
        firsts = rows[:, RUN_TOKENS].nonzero()[0]
        runs = rows.take(firsts, axis=0).T
        lasts, keys = firsts + runs[RUN_TOKENS] - 1, runs[RUN_KEY]
        stretches = stretches[firsts]
        has_next = np.append(stretches[1:] == stretches[:-1], False)
        begun = reached = runs[MAY_BEGIN_NAME].nonzero()[0]
        prefixes = keys[reached]
        found = [np.zeros((3, 0), np.int64)]
        while len(reached):
            kinds, may_go_on = self._keys.of(spellings, prefixes)
            names = kinds.nonzero()[0]
            found.append(np.array([firsts[begun[names]], lasts[reached[names]], kinds[names]]))
            going = (may_go_on & has_next[reached]).nonzero()[0]
            prefixes = self._longer.of(spellings, prefixes[going], keys[reached[going] + 1])
            going, prefixes = going[prefixes >= 0], prefixes[prefixes >= 0]
            begun, reached = begun[going], reached[going] + 1
        return np.concatenate(found, axis=1)

    def _describe_keys(self, _: Spellings, keys: list[str]) -> list[tuple[int, bool]]:
        table = self._table
        return [
            (table.flags(key), True)
            if len(key) <= _MAX_KEY_LENGTH and table.begins_key(key)
            else (0, False)
            for key in keys
        ]

    def _join(self, spellings: Spellings, prefixes: list[str], keys: list[str]) -> Ints:
        """The number of each longer prefix, or -1 if no key begins with it."""
        longer = list(map(add, prefixes, keys))
        begins = list(map(self._table.begins_key, longer))
        numbers = np.full(len(longer), -1)
        numbers[begins] = spellings.numbers(compress(longer, begins))
        return numbers
