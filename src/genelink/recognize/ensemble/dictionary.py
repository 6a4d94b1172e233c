"""Dictionary matching, which corrects the classifiers where a known name stands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import accumulate

from genelink.recognize.ensemble.observations import Words
from genelink.recognize.ensemble.sentence import Name, overlapping

_MATCH_SCORE = 0.6


class Dictionary:
    def __init__(self, entries: Iterable[str]) -> None:
        """Each entry is a name's words, joined by spaces."""
        self.entries = frozenset(entries)
        self._beginnings = {
            beginning
            for entry in self.entries
            for beginning in accumulate(entry.split(" "), "{} {}".format)
        }

    def matches(self, words: Words) -> Iterator[tuple[int, int, str]]:
        """Every entry in the sentence: leftmost first, and of those the shortest."""
        for start, phrase in enumerate(words):
            end = start + 1
            while phrase in self._beginnings:
                if phrase in self.entries:
                    yield start, end, phrase
                if end == len(words):
                    break
                phrase, end = f"{phrase} {words[end]}", end + 1

    def correct(self, words: Words, names: list[Name]) -> list[Name]:
        """Adds the entries that were missed, and completes those that were found in part."""
        for start, end, _ in self.matches(words):
            parts = overlapping(names, start, end)
            if all(start <= part.start and part.end <= end for part in parts):
                score = max([_MATCH_SCORE, *(part.score for part in parts)])
                names = sorted([*(n for n in names if n not in parts), Name(start, end, score)])
        return names
