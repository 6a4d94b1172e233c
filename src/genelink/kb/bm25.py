"""Okapi BM25 over short documents, such as names."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import marisa_trie
import numpy as np

from genelink.kb.arrays import load_array, load_trie, save_array, save_trie
from genelink.ragged import Array

K1 = 2.0
B = 0.75
_FIRST_BLOCK = 512
_ROUNDING = 1e-9


@dataclass(frozen=True)
class _Postings:
    """Documents are ranked by their largest term weight, and postings list those ranks."""

    term_starts: Array
    ranks: Array
    counts: Array  # of the term in the document, beside `ranks`
    documents: Array  # by rank, as are the next two
    lengths: Array
    top_counts: Array


def _weight(count: Array | int, length: Array | int, mean_length: float) -> Array | float:
    return count * (K1 + 1) / (count + (K1 * (1 - B) + K1 * B / mean_length * length))


class Bm25Index:
    """Documents are numbered from 0 in the order given, and the lower number wins a tie."""

    def __init__(self, terms: marisa_trie.Trie, postings: _Postings) -> None:
        self._terms = terms
        self._postings = postings
        self._mean_length = _mean(postings.lengths)

    def __len__(self) -> int:
        return len(self._postings.documents)

    @classmethod
    def build(cls, documents: Iterable[Sequence[str]]) -> Bm25Index:
        numbers: dict[str, int] = {}
        tokens: list[int] = []
        sizes: list[int] = []
        for document in documents:
            tokens += [numbers.setdefault(term, len(numbers)) for term in document]
            sizes.append(len(document))
        terms = marisa_trie.Trie(sorted(numbers))
        term_ids = np.array([terms[term] for term in numbers], np.int64)[tokens]
        lengths, total = np.array(sizes, np.int64), max(len(sizes), 1)
        pairs, counts = np.unique(
            term_ids * total + np.repeat(np.arange(len(sizes)), lengths), return_counts=True
        )
        pair_terms, pair_documents = np.divmod(pairs, total)
        top_counts = np.zeros_like(lengths)
        np.maximum.at(top_counts, pair_documents, counts)
        ranked = np.argsort(-_weight(top_counts, lengths, _mean(lengths)), kind="stable")
        ranks = np.argsort(ranked)[pair_documents]
        order = np.lexsort((ranks, pair_terms))
        postings = _Postings(
            term_starts=np.searchsorted(pair_terms, np.arange(len(terms) + 1)),
            ranks=ranks[order],
            counts=counts[order],
            documents=ranked,
            lengths=lengths[ranked],
            top_counts=top_counts[ranked],
        )
        return cls(terms, postings)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_trie(folder, "terms", self._terms)
        for field in fields(_Postings):
            save_array(folder, field.name, getattr(self._postings, field.name))

    @classmethod
    def open(cls, folder: Path) -> Bm25Index:
        postings = _Postings(*(load_array(folder, field.name) for field in fields(_Postings)))
        return cls(load_trie(folder, "terms"), postings)

    def search(self, terms: Sequence[str], limit: int) -> list[tuple[int, float]]:
        """The best documents that hold any of the terms, with scores. A repeated term counts once.

        The result is exact. Terms are taken rarest first, and each one's documents in blocks,
        until no later document could reach the top with this term and the commoner ones.
        """
        index = self._postings
        found = {self._terms.get(term) for term in terms} - {None}
        spans = [index.term_starts[term : term + 2].tolist() for term in sorted(found)]
        spans.sort(key=lambda span: span[1] - span[0])
        postings = [(index.ranks[start:end], index.counts[start:end]) for start, end in spans]
        idfs = [math.log((len(self) - len(r) + 0.5) / (len(r) + 0.5)) for r, _ in postings]
        best: list[tuple[float, int]] = []  # negated score and document, best first
        for place, (ranks, _) in enumerate(postings if limit > 0 else ()):
            reach = sum(idf for idf in idfs[place:] if idf > 0)
            start, size = 0, _FIRST_BLOCK
            while start < len(ranks):
                floor = -best[-1][0] if len(best) == limit else -math.inf
                if reach * self._ceiling(ranks.item(start)) < floor - _ROUNDING:
                    break
                block = slice(start, start + size)
                scores = self._score(place, block, postings, idfs)
                documents = index.documents.take(ranks[block])
                if len(scores) > limit:
                    floor = max(floor, np.partition(scores, -limit)[-limit])
                    keep = (scores >= floor).nonzero()[0]
                    keep = keep[np.lexsort((documents[keep], -scores[keep]))[:limit]]
                    scores, documents = scores[keep], documents[keep]
                scored = zip((-scores).tolist(), documents.tolist(), strict=True)
                best = sorted({*best, *scored})[:limit]
                start, size = start + size, size * 3
        return [(document, -negated) for negated, document in best]

    def _ceiling(self, rank: int) -> float:
        """No term weighs more in the document of this rank, or in any after it."""
        count, length = self._postings.top_counts.item(rank), self._postings.lengths.item(rank)
        return float(_weight(count, length, self._mean_length))

    def _score(
        self, place: int, block: slice, postings: list[tuple[Array, Array]], idfs: list[float]
    ) -> Array:
        """Whole scores for a block of one term's documents."""
        wanted = postings[place][0][block]
        matrix = np.empty((len(postings), len(wanted)))
        for term, (ranks, counts) in enumerate(postings):
            if term == place:
                matrix[term] = counts[block]
            else:
                at = ranks.searchsorted(wanted)
                matrix[term] = counts.take(at, mode="clip") * (
                    ranks.take(at, mode="clip") == wanted
                )
        weights = _weight(matrix, self._postings.lengths.take(wanted), self._mean_length)
        # Summed term by term, so a document scores the same to the last bit in every block.
        scores: Array = sum(np.array(idfs)[:, None] * weights, np.zeros(len(wanted)))
        return scores


def _mean(lengths: Array) -> float:
    return int(lengths.sum()) / len(lengths) if lengths.any() else 1.0
