"""Counts how often each phrase of the unlabelled text stands in each kind of context."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genelink.ragged import Array
from genelink.recognize.dictionary.names import Terms, entry_key
from genelink.train.dictionary.contexts import COLUMNS, ContextReader, Contexts
from genelink.train.dictionary.examples import MAX_PHRASE_TERMS, is_phrase_term
from genelink.train.dictionary.stream import Stream

_LEAST_USES = 2
"""For a phrase of several terms. A single term needs one."""


@dataclass(frozen=True)
class Couplings:
    rows: dict[str, int]
    """By entry key."""
    spellings: list[Terms]
    counts: sparse.csr_array
    """Phrases by contexts."""


def count_couplings(stream: Stream, contexts: Contexts, barriers: Set[str]) -> Couplings:
    reader = ContextReader(contexts, stream)
    rows: dict[str, int] = {}
    spellings: list[Terms] = []
    found = []
    for starts, phrases, term_ids in _phrases(stream, barriers):
        own_rows = np.empty(len(term_ids), np.int64)
        # The commonest spelling of a key comes first, and stands for the others.
        order = np.argsort(-np.bincount(phrases), kind="stable")
        for phrase, ids in zip(order.tolist(), term_ids[order].tolist(), strict=True):
            terms = tuple(map(stream.terms.__getitem__, ids))
            own_rows[phrase] = row = rows.setdefault(entry_key(terms), len(rows))
            if row == len(spellings):
                spellings.append(terms)
        first_cells = own_rows[phrases] * COLUMNS
        for columns in reader.columns(starts, term_ids.shape[1]):
            found.append(np.unique((first_cells + columns)[columns >= 0], return_counts=True))
    cells, counts = map(np.concatenate, zip(*found, strict=True))
    matrix = (counts.astype(np.float32), np.divmod(cells, COLUMNS))
    return Couplings(rows, spellings, sparse.csr_array(matrix, shape=(len(rows), COLUMNS)))


def _phrases(stream: Stream, barriers: Set[str]) -> Iterator[tuple[Array, Array, Array]]:
    """For each length: where phrases start, which phrase is at each start, and their terms."""
    size = len(stream.terms)
    allowed = np.array([is_phrase_term(term, barriers) for term in stream.terms])[stream.ids]
    starts = np.flatnonzero(allowed).astype(np.int32)
    present = np.bincount(stream.ids[starts], minlength=size) > 0
    phrases = (np.cumsum(present) - 1)[stream.ids[starts]]
    term_ids = np.flatnonzero(present)[:, None]
    yield starts, phrases, term_ids
    for length in range(1, MAX_PHRASE_TERMS):
        goes_on = allowed[starts + length]
        starts = starts[goes_on]
        longer = phrases[goes_on] * size + stream.ids[starts + length]
        distinct, phrases, uses = np.unique(longer, return_inverse=True, return_counts=True)
        common = uses >= _LEAST_USES
        starts, phrases = starts[common[phrases]], (np.cumsum(common) - 1)[phrases[common[phrases]]]
        shorter, last = np.divmod(distinct[common], size)
        term_ids = np.column_stack([term_ids[shorter], last])
        yield starts, phrases, term_ids
