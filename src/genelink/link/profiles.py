"""TF-IDF profiles of genes, and their cosine with a document."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from genelink.kb.arrays import load_array, load_trie
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.stopwords import ENGLISH
from genelink.manifest import BUNDLE, read_manifest
from genelink.ragged import Array, bounds_of, slices, tally
from genelink.text.chunks import Chunks
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText
from genelink.text.spellings import Facts, Spellings
from genelink.text.tokens import WORD

PART = "profiles"
FORMAT_VERSION = 1
IDF_STEP = 1 / 16
"""Inverse document frequencies are stored as bytes, in steps of this size."""
_UNKNOWN_TERMS = 1 << 16


class Context(NamedTuple):
    """A text's TF-IDF vector, of length 1."""

    terms: Array
    """Ascending."""
    weights: Array

    def cosine(self, other: Context) -> float:
        if not len(self.terms):
            return 0.0
        at = self.terms.searchsorted(other.terms)
        shared = self.terms.take(at, mode="clip") == other.terms
        return float(self.weights[at[shared]] @ other.weights[shared])


def profile_terms(text: str) -> list[str]:
    """The content words, singular and in lower case. `IL-6` stays one word, `il6`."""
    return list(filter(None, map(_term, WORD.findall(text))))


def _term(word: str) -> str:
    term = name_key(word)
    # In capitals, a stop word is a symbol: WAS, NOR.
    if len(term) < 2 or term.isdigit() or (term in ENGLISH and not word.isupper()):
        return ""
    return term[:-1] if len(term) > 3 and word[-1] == "s" and term[-2] not in "siu" else term


def description(table: GeneTable, row: int) -> str:
    """What Entrez Gene says of a gene: its names and its map location."""
    return " ".join([*(entry.name for entry in table.names(row)), table.location(row)])


def human_ortholog(table: GeneTable, row: int) -> int | None:
    """The row of the human gene in this one's ortholog group."""
    return next((r for r in table.orthologs(row).tolist() if table.taxa.item(r) == HUMAN), None)


class _Scratch(threading.local):
    """A vector over the whole vocabulary, which is all zeros between uses."""

    def __init__(self, size: int) -> None:
        self.vector = np.zeros(size, np.float32)


class Profiles:
    """The stored profiles, by NCBI Gene ID, so that they outlive a rebuilt gene table."""

    def __init__(
        self, folder: Path = BUNDLE / PART, retired: Iterable[tuple[int, int]] = ()
    ) -> None:
        """`retired` pairs IDs with their successors, which inherit a profile if they lack one."""
        read_manifest(folder, PART, FORMAT_VERSION)
        self._vocabulary = load_trie(folder, "vocabulary")
        idf = load_array(folder, "idf") * np.float32(IDF_STEP)
        # Words outside the vocabulary are hashed, and count as the rarest.
        self._idf = np.append(idf, np.full(_UNKNOWN_TERMS, idf.max(initial=1), np.float32))
        self._terms = load_array(folder, "terms").data
        self._weights = load_array(folder, "weights").data
        self._starts = bounds_of(load_array(folder, "lengths")).data
        self._places = {gene: at for at, gene in enumerate(load_array(folder, "ids").tolist())}
        for gene_id, successor in retired:
            if gene_id in self._places:
                self._places.setdefault(successor, self._places[gene_id])
        self._norms = load_array(folder, "norms")
        self._word_terms = Facts(self._number_terms, 1)
        self._scratch = _Scratch(len(self._idf))

    def __contains__(self, gene_id: int) -> bool:
        return gene_id in self._places

    def owner(self, table: GeneTable, row: int) -> int:
        """The ID whose profile stands for a gene: its own or, lacking one, its human ortholog's."""
        gene_id: int = table.ids.item(row)
        if gene_id in self._places or (human := human_ortholog(table, row)) is None:
            return gene_id
        return int(table.ids[human])

    def context(self, text: str) -> Context:
        return self.contexts([ParsedText(text)])[0]

    def contexts(self, texts: Sequence[ParsedText]) -> list[Context]:
        """A term weighs (1 + log of its count) times its inverse document frequency."""
        chunks = Chunks(texts)
        (numbers,) = self._word_terms.of(chunks.spellings, chunks.words)
        terms, counts, bounds = tally(numbers, chunks.text_word_bounds)
        weights = (1 + np.log(counts, dtype=np.float32)) * self._idf.take(terms)
        owners = np.arange(len(texts)).repeat(bounds[1:] - bounds[:-1])
        weights /= np.sqrt(np.bincount(owners, weights * weights), dtype=np.float32)[owners]
        return [Context(terms[own], weights[own]) for own in slices(bounds)]

    def cosines(
        self, context: Context, gene_ids: Sequence[int], missing: float = 0.0
    ) -> list[float]:
        """`missing` for a gene that has no stored profile."""
        stored = {gene: self._places[gene] for gene in gene_ids if gene in self._places}
        if not stored:
            return [missing] * len(gene_ids)
        offsets, terms, weights = [0], [], []
        for place in stored.values():
            start, end = self._starts[place], self._starts[place + 1]
            offsets.append(offsets[-1] + end - start)
            terms.append(self._terms[start:end])
            weights.append(self._weights[start:end])
        products = self._weights_in(context, np.frombuffer(b"".join(terms), np.uint32))
        products *= np.frombuffer(b"".join(weights), np.uint8)
        cosines = np.add.reduceat(products, offsets[:-1]) / self._norms.take([*stored.values()])
        by_gene = dict(zip(stored, cosines.tolist(), strict=True))
        return [by_gene.get(gene, missing) for gene in gene_ids]

    def shared_words(self, context: Context, gene_id: int, limit: int) -> tuple[str, ...]:
        """The words that add most to a gene's cosine, most first."""
        if (place := self._places.get(gene_id)) is None:
            return ()
        span = slice(self._starts[place], self._starts[place + 1])
        terms = np.asarray(self._terms[span])
        products = self._weights_in(context, terms) * np.asarray(self._weights[span])
        shared = products.nonzero()[0]
        best = shared[(-products[shared]).argsort(kind="stable")[:limit]]
        return tuple(map(self._vocabulary.restore_key, terms[best].tolist()))

    def _weights_in(self, context: Context, terms: Array) -> Array:
        vector = self._scratch.vector
        try:
            vector[context.terms] = context.weights
            return vector.take(terms)
        finally:
            vector[context.terms] = 0

    def _number_terms(self, _: Spellings, words: list[str]) -> list[int]:
        known, size = self._vocabulary.get, len(self._vocabulary)
        return [
            known(term, size + crc32(term.encode()) % _UNKNOWN_TERMS) if term else -1
            for term in map(_term, words)
        ]
