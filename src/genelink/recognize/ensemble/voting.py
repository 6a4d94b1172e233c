"""The three classifiers and their majority vote."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genelink.recognize.ensemble.arrays import Bools, Floats
from genelink.recognize.ensemble.dhmm import BEGINNING, OUTSIDE, WHOLE, NameTagger, PosTagger
from genelink.recognize.ensemble.observations import Observations, Vocabulary, Words
from genelink.recognize.ensemble.sentence import Name
from genelink.recognize.ensemble.svm import Svm

UNANIMOUS = 5 / 6
"""A word's confidence is above this if all three classifiers vote for it."""


@dataclass(frozen=True)
class Voters:
    vocabulary: Vocabulary
    pos1: PosTagger
    """The tagger for the SVM and the first DHMM."""
    pos2: PosTagger
    svm: Svm
    dhmm1: NameTagger
    dhmm2: NameTagger

    def find(self, sentences: Sequence[Words]) -> list[list[Name]]:
        """The runs of words that at least two classifiers put inside a name."""
        if not any(sentences):
            return [[] for _ in sentences]
        plain = self.vocabulary.observe(sentences)
        first, second = (plain.with_pos(tagger.tag(plain)) for tagger in (self.pos1, self.pos2))
        tags = np.stack([self.dhmm1.tag(first), self.dhmm2.tag(second)])
        votes = np.count_nonzero(tags != OUTSIDE, axis=0)
        # The SVM is the slowest, and can't outvote two DHMMs that both say no.
        contested = np.flatnonzero(votes)
        margins = np.zeros(len(votes), np.float32)
        margins[contested] = self.svm.margins(first, contested)
        confidence = (votes + (1 + margins / (0.5 + np.abs(margins))) / 2) / 3
        # The SVM's IO tags can't part two names that touch, so that takes both DHMMs.
        begins = np.isin(tags, (WHOLE, BEGINNING)).min(axis=0)
        return names_from_labels(plain, votes + (margins > 0) >= 2, begins, confidence)


def names_from_labels(
    observations: Observations, inside: Bools, begins: Bools, confidence: Floats
) -> list[list[Name]]:
    """Each sentence's runs of inside words, scored by their mean confidence."""
    continues = inside & np.roll(inside, 1) & ~begins & (observations.position > 0)
    starts = np.flatnonzero(inside & ~continues)
    ends = np.flatnonzero(inside & ~np.roll(continues, -1)) + 1
    names: list[list[Name]] = [[] for _ in observations.lengths]
    scores = confidence.tolist()
    places = observations.sentence[starts].tolist(), observations.position[starts].tolist()
    for start, end, sentence, first in zip(starts.tolist(), ends.tolist(), *places, strict=True):
        size = end - start
        names[sentence].append(Name(first, first + size, sum(scores[start:end]) / size))
    return names
