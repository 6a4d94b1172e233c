"""The whole system: the vote, then the three post-processing modules."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from genelink.recognize.ensemble import abbreviations
from genelink.recognize.ensemble.dictionary import Dictionary
from genelink.recognize.ensemble.observations import Words
from genelink.recognize.ensemble.refinement import Refiner
from genelink.recognize.ensemble.sentence import Name, Sentence


class Classifier(Protocol):
    def find(self, sentences: Sequence[Words]) -> list[list[Name]]: ...


@dataclass(frozen=True)
class System:
    """The paper's runs and tables leave out one module or another."""

    classifier: Classifier
    resolves_abbreviations: bool = False
    refiner: Refiner | None = None
    dictionary: Dictionary | None = None

    def find(self, sentences: Sequence[Sentence]) -> list[list[Name]]:
        """Each sentence's names, in order and not overlapping."""
        if self.resolves_abbreviations:
            found = abbreviations.find_and_resolve(self.classifier.find, sentences)
        else:
            found = self.classifier.find([sentence.words for sentence in sentences])
        for sentence, names in zip(sentences, found, strict=True):
            if self.refiner and names:
                names[:] = self.refiner.refine(sentence, names)
            if self.dictionary:
                names[:] = self.dictionary.correct(sentence.words, names)
        return found
