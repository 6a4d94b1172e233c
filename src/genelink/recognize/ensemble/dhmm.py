"""Discriminative HMMs: the tags that maximize Σ PMI(tag, earlier tags) + Σ log P(tag | words)."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genelink.recognize.ensemble.arrays import Floats, Ints
from genelink.recognize.ensemble.backoff import OutputModel
from genelink.recognize.ensemble.observations import UNKNOWN, Observations
from genelink.recognize.ensemble.viterbi import viterbi

# A name tag's entity and boundary categories. In the paper: B, I, E and, for a whole name, O.
OUTSIDE, WHOLE, BEGINNING, INSIDE, END = NAME_TAGS = range(5)
_POS_CANDIDATES = 3
_TRANSITION_SMOOTHING = 5
PMI_WEIGHT = 0.3
"""The output model already sees a word's neighbours, so at full weight they would count twice."""


@dataclass(frozen=True)
class TransitionModel:
    trigrams: Ints
    """Counts of three states in a row. The last state stands for a sentence's edge."""
    weight: float = PMI_WEIGHT

    @cached_property
    def pmi(self) -> Floats:
        """log P(c | a, b) − log P(c), with the trigram estimate smoothed by the shorter ones."""
        trigrams = self.trigrams.astype(np.float32)
        bigrams = trigrams.sum(axis=0)
        unigrams = bigrams.sum(axis=0) + 1
        estimate = prior = unigrams / unigrams.sum()
        for counts in bigrams, trigrams:
            # Witten-Bell: trust a history less, the more kinds of state have followed it.
            kinds = np.count_nonzero(counts, axis=-1, keepdims=True).astype(np.float32)
            borrowed = _TRANSITION_SMOOTHING * (kinds + 1)
            estimate = (counts + borrowed * estimate) / (counts.sum(-1, keepdims=True) + borrowed)
        return np.asarray(self.weight * np.log(estimate / prior), np.float32)


@dataclass(frozen=True)
class PosTagger:
    tags: list[str]
    transitions: TransitionModel
    output: OutputModel

    def tag(self, observations: Observations) -> Ints:
        return self.decode(self.output.scores(observations), observations.lengths)

    def decode(self, scores: Floats, lengths: Ints) -> Ints:
        """Searches each word's likeliest few tags alone, as a trigram search is cubic in them."""
        words = np.arange(len(scores))
        remaining = scores.copy()
        candidates = np.empty((len(scores), _POS_CANDIDATES), np.int64)
        for rank in range(_POS_CANDIDATES):
            candidates[:, rank] = remaining.argmax(axis=1)
            remaining[words, candidates[:, rank]] = -np.inf
        likeliest = scores[words[:, None], candidates]
        return candidates[words, viterbi(candidates, likeliest, lengths, self.transitions.pmi)]


@dataclass(frozen=True)
class NameTagger:
    """Its states join a name tag to a word feature, the observation named `word_feature`."""

    word_feature: str
    transitions: TransitionModel
    output: OutputModel

    def tag(self, observations: Observations) -> Ints:
        features = observations.columns[self.word_feature][:, None]
        # A rare POS tag may never have been given to a training word.
        known = features < len(self.transitions.trigrams) // len(NAME_TAGS)
        states = structured_states(np.array(NAME_TAGS), np.where(known, features, UNKNOWN))
        scores = self.output.scores(observations)
        return viterbi(states, scores, observations.lengths, self._legal_pmi)

    @cached_property
    def _legal_pmi(self) -> Floats:
        """A name that has begun must end, and one that goes on must have begun."""
        pmi = self.transitions.pmi
        tags = np.append(np.arange(len(pmi) - 1) % len(NAME_TAGS), OUTSIDE)
        legal = np.isin(tags, (BEGINNING, INSIDE))[:, None] == np.isin(tags, (INSIDE, END))
        return np.where(legal, pmi, np.float32(-np.inf))


def structured_states(tags: Ints, word_features: Ints) -> Ints:
    return word_features * len(NAME_TAGS) + tags
