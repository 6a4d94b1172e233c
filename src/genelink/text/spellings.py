"""Numbers for the strings that recur in text, and arrays of what is known about each.

A text is looked up once, as numbers. Every stage then reads its own facts about all its words
with a few array operations, and works out only those of words that it has not met before.
"""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice
from operator import itemgetter
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from genelink.ragged import Array, Ints, bounds_of, distinct, ranges

MAX_SPELLINGS, MAX_BYTES = 240_000, 20_000_000
_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio
_USUAL_SPELLINGS = MAX_SPELLINGS * 11 // 10  # The batch that fills a table is still finished.
_LIST_BYTES = 2 * MAX_BYTES  # Past 32 MiB, glibc maps fresh pages and need not clear any.
_KNOWN = np.iinfo(np.int32).min  # Stored facts have this bit flipped, so that 0 means none yet.


class Spellings:
    """Numbers each distinct string, counting from 0."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._strings = np.zeros(0, object)
        self._listed = 0
        self.stored_bytes = 0
        """Roughly what grows with the strings' lengths: their characters and lists of facts."""

    def __len__(self) -> int:
        return len(self._numbers)

    @property
    def is_full(self) -> bool:
        return len(self) > MAX_SPELLINGS or self.stored_bytes > MAX_BYTES

    def numbers(self, strings: Iterable[str]) -> Ints:
        if not (listed := tuple(strings)):
            return np.zeros(0, np.int64)
        with self.lock:  # In so tight a loop, the look-ups wait for memory together.
            return np.array(itemgetter(*listed)(self._numbers), np.int64, ndmin=1)

    def strings(self, numbers: Ints) -> list[str]:
        with self.lock:
            if new := list(islice(reversed(self._numbers), len(self) - self._listed)):
                self._strings = _with_room(self._strings, len(self), 0)
                self._strings[self._listed : len(self)] = new[::-1]
                self._listed = len(self)
                self.stored_bytes += sum(map(len, new))
            strings: list[str] = self._strings.take(numbers).tolist()
        return strings


_current = Spellings()


def current_spellings() -> Spellings:
    """The process's table. A full one makes way for an empty one, and its facts go with it."""
    global _current
    if _current.is_full:
        _current = Spellings()
    return _current


def _with_room(array: Array, length: int, usual_length: int) -> Array:
    """Zeros take no memory until they are written to, but growing needs two copies at once."""
    if length <= len(array):
        return array
    length = usual_length if length <= usual_length else length * 3 // 2
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


class Facts:
    """A row of integers for each spelling, which `describe` gives for many at once."""

    def __init__(self, describe: Callable[[Spellings, list[str]], ArrayLike], width: int) -> None:
        self._describe = describe
        self._empty = np.zeros((0, width), np.int32)
        self._rows: WeakKeyDictionary[Spellings, Array] = WeakKeyDictionary()

    def of(self, spellings: Spellings, numbers: Ints) -> Array:
        """A column of the result for each number."""
        with spellings.lock:
            rows = _with_room(
                self._rows.get(spellings, self._empty), len(spellings), _USUAL_SPELLINGS
            )
            self._rows[spellings] = rows
            found = rows.take(numbers, axis=0)
            if len(places := (found[:, 0] == 0).nonzero()[0]):
                missing = numbers[places]
                new = distinct(missing)
                described = self._describe(spellings, spellings.strings(new))
                rows[new] = np.asarray(described, np.int32).reshape(len(new), -1) ^ _KNOWN
                found[places] = rows.take(missing, axis=0)
        return np.asarray(found ^ _KNOWN).T


class FactLists:
    """Any number of values for each spelling. `describe` gives them end to end, and how many."""

    def __init__(
        self, describe: Callable[[Spellings, list[str]], tuple[Array, Sequence[int]]], empty: Array
    ) -> None:
        """`empty` is a list without values, for their type and shape."""
        self._describe = describe
        self._empty = empty, 0
        # Unlike numbers, objects would take their memory at once.
        row_bytes = np.dtype((empty.dtype, empty.shape[1:])).itemsize
        self._usual_length = 0 if empty.dtype.hasobject else _LIST_BYTES // row_bytes
        self._places = Facts(self._store, 2)
        self._values: WeakKeyDictionary[Spellings, tuple[Array, int]] = WeakKeyDictionary()

    def of(self, spellings: Spellings, numbers: Ints) -> tuple[Array, Ints]:
        """The lists end to end, and their bounds."""
        starts, lengths = self._places.of(spellings, numbers)
        values, _ = self._values.get(spellings, self._empty)
        return values.take(ranges(starts, lengths), axis=0), bounds_of(lengths)

    def _store(self, spellings: Spellings, strings: list[str]) -> Array:
        new, lengths = self._describe(spellings, strings)
        values, used = self._values.get(spellings, self._empty)
        values = _with_room(values, used + len(new), self._usual_length)
        values[used : used + len(new)] = new
        self._values[spellings] = values, used + len(new)
        spellings.stored_bytes += new.nbytes
        return np.array([used + bounds_of(lengths)[:-1], lengths]).T


class PairFacts:
    """An integer for each pair of spellings. Pairs are too many to keep, so new ones evict old."""

    def __init__(
        self, describe: Callable[[Spellings, list[str], list[str]], ArrayLike], slot_bits: int
    ) -> None:
        self._describe, self._bits = describe, slot_bits
        self._slots: WeakKeyDictionary[Spellings, Array] = WeakKeyDictionary()

    def of(self, spellings: Spellings, firsts: Ints, seconds: Ints) -> Ints:
        pairs = (firsts + 1).astype(np.int64) << 32 | seconds  # never 0, as an empty slot is
        places = (pairs.view(np.uint64) * _SCATTER >> np.uint64(64 - self._bits)).view(np.int64)
        with spellings.lock:
            if spellings not in self._slots:
                self._slots[spellings] = np.zeros((1 << self._bits, 2), np.int64)
            slots = self._slots[spellings]
            found = slots.take(places, axis=0)
            if len(new := (found[:, 0] != pairs).nonzero()[0]):
                missing = pairs[new]
                each = distinct(missing)
                strings = spellings.strings((each >> 32) - 1), spellings.strings(each & 0xFFFFFFFF)
                described = np.asarray(self._describe(spellings, *strings))
                found[new, 0], found[new, 1] = missing, described[each.searchsorted(missing)]
                slots[places[new]] = found[new]
        return found[:, 1]
