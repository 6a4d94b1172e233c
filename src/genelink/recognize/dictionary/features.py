"""The CRF's attributes: those of a word alone, which are cached, and those of its place."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path
from typing import Self

import marisa_trie

from genelink.kb.arrays import load_array, load_trie, save_array
from genelink.ragged import Array
from genelink.recognize.dictionary.names import brief_shape, outline, spelling, term_key
from genelink.recognize.dictionary.sentence import Sentence
from genelink.text.tokens import TOKEN, word_form

WINDOW = (-2, -1, 0, 1, 2)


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
    """Each word's attributes that depend on its neighbours."""
    keys = ["^", *map(term_key, sentence.words), "$"]
    shapes = ["^", *map(brief_shape, sentence.words), "$"]
    gaps = ["_", *("_" if a[1] < b[0] else "" for a, b in pairwise(sentence.offsets)), "_"]
    return [
        [
            f"ww={keys[at]} {keys[at + 1]}",
            f"WW={keys[at + 1]} {keys[at + 2]}",
            f"bb={shapes[at]}{gaps[at]}{shapes[at + 1]}",
            f"BB={shapes[at + 1]}{gaps[at + 1]}{shapes[at + 2]}",
        ]
        for at in range(len(sentence.words))
    ]
