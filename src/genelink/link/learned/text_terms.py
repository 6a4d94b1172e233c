"""The words that a text may share with a gene's official name and map location."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain

import numpy as np

from genelink.ragged import Array, slices
from genelink.text.chunks import Chunks
from genelink.text.keys import chunk_terms
from genelink.text.spellings import FactLists, Spellings

_BAND = re.compile(r"(?<![^\W_])(?:\d{1,2}|[XY])[pq]\d{1,2}")


def band(location: str) -> str:
    """The main band of a map location such as `17p13.1`, or ""."""
    found = _BAND.match(location)
    return found[0] if found else ""


def long_terms(terms: Iterable[str]) -> list[str]:
    return [term for term in terms if len(term) > 2]


def _word_terms(_: Spellings, words: list[str]) -> tuple[Array, list[int]]:
    terms = [long_terms(chunk_terms(word)) + _BAND.findall(word) for word in words]
    return np.fromiter(chain.from_iterable(terms), object), list(map(len, terms))


_TERMS = FactLists(_word_terms, np.zeros(0, object))


def text_terms(chunks: Chunks) -> list[set[str]]:
    """Each text's long terms and cytogenetic bands."""
    terms, bounds = _TERMS.of(chunks.spellings, chunks.words)
    return [set(terms[own].tolist()) for own in slices(bounds[chunks.text_word_bounds])]
