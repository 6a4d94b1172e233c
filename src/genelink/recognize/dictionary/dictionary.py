"""How likely a name is, in most of its uses, to be a gene's."""

from __future__ import annotations

import math
from pathlib import Path

from genelink.manifest import read_manifest
from genelink.recognize.dictionary.entries import LOWEST_MARGIN, Entries
from genelink.recognize.dictionary.lexical import LexicalSvm
from genelink.recognize.dictionary.names import entry_key, split_terms
from genelink.recognize.dictionary.weights import Weights

PART, FORMAT_VERSION = "dictionary", 1


def margin_to_score(margin: float) -> float:
    """A logistic curve through 0.5: the margin -0.2 gives 0.40, and -0.8 gives 0.17."""
    return (1 + math.tanh(margin)) / 2


def score_to_margin(score: float) -> float:
    """The inverse of `margin_to_score`. The scores 0 and 1 give infinite margins."""
    centred = 2 * score - 1
    return math.atanh(centred) if abs(centred) < 1 else math.copysign(math.inf, centred)


class ScoredNames:
    def __init__(self, entries: Entries, lexical: LexicalSvm) -> None:
        self.entries = entries
        self.lexical = lexical

    def margin(self, name: str) -> float:
        """The two SVMs' stored margin or, for a name that is no entry, the lexical SVM's."""
        if not (terms := split_terms(name)):
            return LOWEST_MARGIN
        stored = self.entries.get(entry_key(terms))
        return self.lexical.margin(terms) if stored is None else stored

    def save(self, folder: Path) -> None:
        self.entries.save(folder)
        self.lexical.weights.save(folder, "lexical")


class Dictionary(ScoredNames):
    """The scored names of a trained part."""

    def __init__(self, folder: Path) -> None:
        self.manifest = read_manifest(folder, PART, FORMAT_VERSION)
        super().__init__(Entries.open(folder), LexicalSvm(Weights.open(folder, "lexical")))
