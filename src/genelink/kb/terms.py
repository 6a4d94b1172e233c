"""Finds ortholog groups by the words of all their names together.

`basic FGF` is no name of FGF2, but one of its names has `basic` and another has `FGF`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import log
from pathlib import Path

import numpy as np

from genelink.kb.arrays import Ragged, load_trie, save_trie
from genelink.ragged import Array, distinct

_MOST_SEEDS = 2500


class TermIndex:
    def __init__(self, folder: Path, group_count: int) -> None:
        self._terms = load_trie(folder, "terms")
        self._groups = Ragged(folder, "term_groups")
        self._group_count = group_count

    @staticmethod
    def save(folder: Path, bags: Iterable[tuple[int, str]]) -> None:
        """Index (group number, bag key) pairs."""
        groups: dict[str, set[int]] = defaultdict(set)
        for group, bag in bags:
            for term in bag.split():
                groups[term].add(group)
        terms = save_trie(folder, "terms", groups)
        lists = [sorted(groups[terms.restore_key(number)]) for number in range(len(terms))]
        Ragged.save(folder, "term_groups", lists)

    def cover(self, terms: Iterable[str], groups: Sequence[int]) -> tuple[Array, Array]:
        """These groups and those with the rarest terms, and the share of the terms in each.

        Terms weigh by their rarity. One that no gene has counts as a fairly rare one.
        """
        numbers = [self._terms.get(term) for term in sorted(set(terms))]
        postings = sorted((self._groups.array(n) for n in numbers if n is not None), key=len)
        seeds = [posting for posting in postings[:2] if len(posting) <= _MOST_SEEDS]
        found = distinct(np.concatenate([np.array(groups, self._groups.array(0).dtype), *seeds]))
        covered = np.zeros(len(found))
        total = numbers.count(None) * log(self._group_count) / 2
        for posting in postings:
            weight = log(1 + self._group_count / len(posting))
            covered += weight * (posting.take(posting.searchsorted(found), mode="clip") == found)
            total += weight
        return found, covered / (total or 1)
