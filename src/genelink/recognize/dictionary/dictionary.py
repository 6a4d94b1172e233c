"""How likely a name is, in most of its uses, to be a gene's."""

from __future__ import annotations

import math
from pathlib import Path

from genelink.manifest import read_manifest
from genelink.recognize.dictionary.entries import Entries
from genelink.recognize.dictionary.lexical import LexicalSvm
from genelink.recognize.dictionary.names import entry_key, split_terms
from genelink.recognize.dictionary.weights import Weights

PART, FORMAT_VERSION = "dictionary", 1
TAGGING_CUT = -0.2


def margin_to_score(margin: float) -> float:
    """A logistic curve through 0.5: the margin -0.2 gives 0.40, and -0.8 gives 0.17."""
    return (1 + math.tanh(margin)) / 2


def score_to_margin(score: float) -> float:
    """The inverse of `margin_to_score`. The scores 0 and 1 give infinite margins."""
    centred = 2 * score - 1
    return math.atanh(centred) if abs(centred) < 1 else math.copysign(math.inf, centred)


class Dictionary:
    def __init__(self, folder: Path) -> None:
        read_manifest(folder, PART, FORMAT_VERSION)
        self.entries = Entries.open(folder)
        self.lexical = LexicalSvm(Weights.open(folder, "lexical"))

    def margin(self, name: str) -> float:
        """The two SVMs' stored margin or, for a name that is no entry, the lexical SVM's."""
        return name_margin(name, self.entries, self.lexical)


def name_margin(name: str, entries: Entries, lexical: LexicalSvm) -> float:
    terms = split_terms(name)
    stored = entries.get(entry_key(terms))
    return lexical.margin(terms) if stored is None else stored
