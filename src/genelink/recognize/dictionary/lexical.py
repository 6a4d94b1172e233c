"""The SVM that judges a name by its spelling."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from genelink.cache import TextCache
from genelink.recognize.dictionary.names import Terms, brief_shape, outline, spelling, term_key
from genelink.recognize.dictionary.weights import Weights

_LONGEST = 8


def term_features(role_and_term: str) -> list[str]:
    """A term's features in its role: `O`nly, `F`irst, `M`iddle or `L`ast, and in any role."""
    role, term = role_and_term[0], role_and_term[1:]
    anywhere = spelling(term)
    return anywhere + [role + feature for feature in (anywhere if role in "OL" else outline(term))]


def with_roles(terms: Terms) -> list[str]:
    if len(terms) < 2:
        return [f"O{term}" for term in terms]
    return [f"F{terms[0]}", *(f"M{term}" for term in terms[1:-1]), f"L{terms[-1]}"]


def whole_features(terms: Terms, listings: Iterable[str]) -> list[str]:
    """What no single term shows. `listings` say under what the gene table lists the name."""
    keys, size = list(map(term_key, terms)), min(len(terms), _LONGEST)
    shapes = " ".join(map(brief_shape, terms[-3:]))
    features = ["bias", f"n={size}", _key_feature(keys), f"shapes={size} {shapes}"]
    if pairs := [f"pair={left} {right}" for left, right in pairwise(keys)]:
        features += [*pairs, f"F{pairs[0]}", f"L{pairs[-1]}"]
    for listing in listings:
        features += [listing, f"{listing} n={size}", f"{listing} shapes={shapes}"]
    return features


def _key_feature(keys: Iterable[str]) -> str:
    return f"k={''.join(keys)}"


class LexicalSvm:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._values: list[float] = weights.values.tolist()
        self._terms = TextCache(lambda term: self._total(term_features(term)), 1 << 19)

    def margin(self, terms: Terms, listings: Iterable[str] = ()) -> float:
        by_term = sum(map(self._terms.__getitem__, with_roles(terms)))
        return by_term + self._total(whole_features(terms, listings))

    def remembered(self, terms: Terms) -> float:
        """The weight of the name's own key, which is 0 unless it was an example."""
        return self._values[self.weights.rows.get(_key_feature(map(term_key, terms)), 0)]

    def _total(self, features: Iterable[str]) -> float:
        return sum(map(self._values.__getitem__, self.weights.find(features)))
