"""The CRF's attributes: those of a word alone, which are cached, and those of its place."""

from __future__ import annotations

import math
from itertools import pairwise
from pathlib import Path
from typing import Self

import marisa_trie

from genelink.kb.arrays import Array, load_array, load_trie, save_array
from genelink.recognize.dictionary.dictionary import TAGGING_CUT
from genelink.recognize.dictionary.entries import forward_maximum
from genelink.recognize.dictionary.names import brief_shape, outline, spelling, term_key
from genelink.recognize.dictionary.sentence import Sentence
from genelink.text.tokens import TOKEN, word_form

WINDOW = (-2, -1, 0, 1, 2)
_LOOSE_CUT = -0.6


class WordClasses:
    """For each word that has a vector: how gene-like that is, then its ever finer clusters."""

    def __init__(self, words: marisa_trie.Trie, classes: Array) -> None:
        self._words = words
        self._classes = classes

    @classmethod
    def open(cls, folder: Path) -> Self:
        return cls(load_trie(folder, "words"), load_array(folder, "word_classes"))

    def save(self, folder: Path) -> None:
        self._words.save(str(folder / "words.trie"))
        save_array(folder, "word_classes", self._classes)

    def features(self, word: str) -> list[str]:
        tokens = TOKEN.findall(word)
        for form in (word_form(word, tokens), word.lower(), max(tokens, key=len)):
            if form.isascii() and (row := self._words.get(form)) is not None:
                return [f"c{kind}={of}" for kind, of in enumerate(self._classes[row].tolist())]
        return ["c0=none"]


def word_attributes(word: str, classes: WordClasses) -> list[list[str]]:
    """What a word gives to the word from which it stands at each offset of the window."""
    brief, clusters = outline(word), classes.features(word)
    by_distance = ["bias", *spelling(word), *clusters], brief + clusters, brief[:2] + clusters[:2]
    return [[f"{offset}{name}" for name in by_distance[abs(offset)]] for offset in WINDOW]


def place_attributes(sentence: Sentence) -> list[list[str]]:
    """Each word's attributes that depend on its neighbours, or on the dictionary."""
    keys = ["^", *map(term_key, sentence.words), "$"]
    shapes = ["^", *map(brief_shape, sentence.words), "$"]
    gaps = ["_", *("_" if a[1] < b[0] else "" for a, b in pairwise(sentence.offsets)), "_"]
    attributes = [
        [
            f"ww={keys[at]} {keys[at + 1]}",
            f"WW={keys[at + 1]} {keys[at + 2]}",
            f"bb={shapes[at]}{gaps[at]}{shapes[at + 1]}",
            f"BB={shapes[at + 1]}{gaps[at + 1]}{shapes[at + 2]}",
        ]
        for at in range(len(sentence.words))
    ]
    _add_matches(sentence, attributes)
    for word, own in zip(sentence.words, attributes, strict=True):
        if long := sentence.long_forms.get(word):
            own += [f"long={term_key(long.head)}", f"long#{_level(long.margin)}"]
    return attributes


def _add_matches(sentence: Sentence, attributes: list[list[str]]) -> None:
    best: dict[tuple[int, str], float] = {}
    for first, last, margin in sentence.matches:
        for at in range(first, last + 1):
            place = at, _place(at, first, last)
            best[place] = max(margin, best.get(place, margin))
    for (at, role), margin in best.items():
        attributes[at].append(f"best={role}{_level(margin)}")
        if role == "S":
            _add_beside(attributes, at, at, f"word={_level(margin)}")
    for cut in (TAGGING_CUT, _LOOSE_CUT):
        for first, last, margin in forward_maximum(sentence.matches, cut):
            for at in range(first, last + 1):
                role = f"match{cut}={_place(at, first, last)}"
                attributes[at] += [role, f"{role}{_level(margin)}"]
            _add_beside(attributes, first, last, f"match{cut}")


def _add_beside(attributes: list[list[str]], first: int, last: int, attribute: str) -> None:
    if first:
        attributes[first - 1].append(f"next {attribute}")
    if last + 1 < len(attributes):
        attributes[last + 1].append(f"previous {attribute}")


def _place(at: int, first: int, last: int) -> str:
    return "S" if first == last else "B" if at == first else "E" if at == last else "I"


def _level(margin: float) -> int:
    return math.floor(4 * max(-1.5, min(margin, 1.0)))
