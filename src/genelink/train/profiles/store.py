"""Weigh the counted terms, and store each gene's heaviest."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

import numpy as np
from scipy import sparse

from genelink.kb.arrays import save_array, save_trie
from genelink.link.profiles import FORMAT_VERSION, IDF_STEP, PART
from genelink.manifest import write_manifest
from genelink.ragged import Array
from genelink.train.profiles.counts import Counts, ProfileSource, keep_heaviest

MAX_TERMS = 150
SOURCE_WEIGHTS = {
    ProfileSource.DESCRIPTION: 0.6,
    ProfileSource.GO: 0.4,
    ProfileSource.ABSTRACTS: 1.0,
    ProfileSource.SUMMARY: 0.6,
    ProfileSource.MENTIONS: 1.0,
}
_HALF_TRUST = 1.0
"""A gene's texts get half of their source's weight when there are this many."""
_MIN_TEXTS = 1.0
"""Another species' gene needs this much text for a stored profile."""
_MIN_DOCUMENT_FREQUENCY = 5
"""For the vocabulary to hold a term that no profile has."""
_TOP_WEIGHT = 255
_FROM_TEXT = ProfileSource.ABSTRACTS, ProfileSource.MENTIONS


def write_profiles(
    counts: Counts, out: Path, use: Collection[ProfileSource] = tuple(ProfileSource)
) -> None:
    idf = np.maximum(np.round(counts.idf / IDF_STEP), 1).clip(max=255)
    rows, vectors = _vectors(counts, idf.astype(np.float32), use)
    lengths = np.diff(vectors.indptr)
    owners = np.repeat(np.arange(len(rows)), lengths)
    peaks = np.maximum.reduceat(vectors.data, vectors.indptr[:-1])
    weights = np.maximum(np.round(vectors.data / peaks[owners] * _TOP_WEIGHT), 1)

    common = (counts.document_frequency >= _MIN_DOCUMENT_FREQUENCY).nonzero()[0]
    kept = np.union1d(vectors.indices, common)
    out.mkdir(parents=True, exist_ok=True)
    vocabulary = save_trie(out, "vocabulary", (counts.terms[term] for term in kept))
    numbers = np.zeros(len(idf), np.int64)
    numbers[kept] = [vocabulary[counts.terms[term]] for term in kept]
    # Heaviest first, as falling weights compress well.
    order = np.lexsort((numbers[vectors.indices], -weights, owners))
    save_array(out, "idf", idf[kept[np.argsort(numbers[kept])]], np.uint8)
    save_array(out, "ids", counts.gene_ids[rows], np.int32)
    save_array(out, "lengths", lengths)
    save_array(out, "terms", numbers[vectors.indices[order]], np.uint32)
    save_array(out, "weights", weights[order], np.uint8)
    save_array(out, "norms", np.sqrt(np.bincount(owners, weights**2)), np.float32)
    made_from = [source.value for source in ProfileSource if source in use]
    settings = {"made_from": made_from, "texts": counts.documents, "max_terms": MAX_TERMS}
    write_manifest(out, PART, FORMAT_VERSION, counts.credits, **settings)


def _vectors(
    counts: Counts, idf: Array, use: Collection[ProfileSource]
) -> tuple[Array, sparse.csr_array]:
    """The rows that get a profile, and the weighted sums of their sources' unit vectors."""
    written_about = [s for s in (*_FROM_TEXT, ProfileSource.SUMMARY) if s in use]
    texts = sum(counts.tallies[source].texts for source in written_about)
    rows = (counts.human | (texts >= _MIN_TEXTS)).nonzero()[0]
    total = sparse.csr_array((len(rows), len(idf)), dtype=np.float32)
    for source in (source for source in ProfileSource if source in use):
        tally = counts.tallies[source]
        vectors = tally.frequencies[rows]
        vectors.data *= idf[vectors.indices]
        scale = SOURCE_WEIGHTS[source] / np.sqrt(vectors.power(2).sum(axis=1)).clip(min=1e-9)
        if source in _FROM_TEXT:
            scale *= tally.texts[rows] / (tally.texts[rows] + _HALF_TRUST)
        vectors.data *= np.repeat(scale, np.diff(vectors.indptr))
        total += vectors
    total = keep_heaviest(total, total.data, MAX_TERMS)
    filled = np.diff(total.indptr).nonzero()[0]
    return rows[filled], total[filled]
