"""Training of the discriminative HMMs that tag parts of speech and names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genelink.recognize.ensemble.arrays import Floats, Ints
from genelink.recognize.ensemble.dhmm import (
    BEGINNING,
    END,
    INSIDE,
    NAME_TAGS,
    OUTSIDE,
    WHOLE,
    NameTagger,
    PosTagger,
    TransitionModel,
    structured_states,
)
from genelink.recognize.ensemble.observations import Observations, Vocabulary
from genelink.train.ensemble.backoff import Design, OutputTrainer
from genelink.train.ensemble.corpus import TaggedSentence

POS_CHAINS = (
    "familiarity lower word",
    "familiarity outline shape",
    "familiarity suffix1 suffix2 suffix3 suffix4",
    "familiarity prefix2 prefix3 prefix4",
    "familiarity orthography topic",
    "topic",
    "familiarity lower-1",
    "familiarity lower+1",
    "familiarity familiarity-1 familiarity+1",
    "pattern",
    "shape-1",
    "shape+1",
    "lower word",
    "lower lower-1",
    "lower lower+1",
    "lower orthography-1",
    "lower orthography+1",
    "stem outline",
    "head",
    "tail",
    "lower-1 lower-2",
    "lower+1 lower+2",
    "lower-2",
    "lower+2",
    "orthography lower-1",
    "orthography lower+1",
    "orthography outline-1",
    "orthography outline+1",
    "suffix3-1",
    "suffix3+1",
)
NAME_CHAINS = (
    "pos orthography familiarity",
    "pos orthography pos-1 pos+1",
    "pos pos+1 pos+2",
    "pos pos-1 pos-2",
    "pos lower-1",
    "pos lower+1",
    "pos word",
    "lower word",
    "lower pos-1",
    "lower pos+1",
    "lower lower-1",
    "lower lower+1",
    "orthography orthography-1 orthography+1",
    "orthography orthography+1",
    "orthography lower-1",
    "orthography lower+1",
    "lower-1 lower-2",
    "lower+1 lower+2",
    "lower-1 pos-2",
    "lower+1 pos+2",
    "lower-2",
    "lower+2",
    "pos familiarity lower-1",
    "pos familiarity lower+1",
    "pos+1 orthography+1",
    "pos-1 orthography-1",
    "lower orthography+1",
    "lower orthography-1",
    "familiarity lower",
)
_POS_SMOOTHING, _NAME_SMOOTHING = 10, 3


class TaggedByPos(NamedTuple):
    """A POS tagger, and its tags for the training words."""

    tagger: PosTagger
    tags: Ints


class TrainedPos(NamedTuple):
    tagger: PosTagger
    held_out_scores: Floats
    """The training words' scores, each from the counts of all other sentences.

    A tagger that has seen a sentence knows its names by their NNP. Classifiers trained on such
    tags would meet a different NNP in new text.
    """

    def held_out(self, observations: Observations) -> TaggedByPos:
        tags = self.tagger.decode(self.held_out_scores, observations.lengths)
        return TaggedByPos(self.tagger, tags)


def observe_training(sentences: Sequence[TaggedSentence]) -> tuple[Vocabulary, Observations]:
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0])
    for sentence in sentences:
        for word in set(sentence.words):
            counts[word][bool(sentence.names)] += 1
    vocabulary = Vocabulary(dict(sorted(counts.items())))
    own = np.array([(not s.names, bool(s.names)) for s in sentences for _ in s.words], np.int32)
    return vocabulary, vocabulary.observe([sentence.words for sentence in sentences], own)


def train_pos_tagger(observations: Observations, tags: Sequence[str]) -> TrainedPos:
    names, codes = np.unique(tags, return_inverse=True)
    trainer = OutputTrainer(observations, codes, len(names), Design(POS_CHAINS, _POS_SMOOTHING))
    transitions = _count_trigrams(observations, codes, len(names))
    tagger = PosTagger(names.tolist(), transitions, trainer.model())
    return TrainedPos(tagger, trainer.held_out_scores())


def train_name_tagger(
    observations: Observations,
    tags: Ints,
    chains: Sequence[str] = NAME_CHAINS,
) -> NameTagger:
    # The states' word feature is the observation that the first chain backs off to last.
    word_feature = chains[0].split()[0]
    features = observations.columns[word_feature]
    size = (int(features.max()) + 1) * len(NAME_TAGS)
    transitions = _count_trigrams(observations, structured_states(tags, features), size)
    output = OutputTrainer(
        observations, tags, len(NAME_TAGS), Design(chains, _NAME_SMOOTHING)
    ).model()
    return NameTagger(word_feature, transitions, output)


def name_tags(sentences: Sequence[TaggedSentence]) -> Ints:
    tags = []
    for sentence in sentences:
        row = [OUTSIDE] * len(sentence.words)
        for start, end in sentence.names:
            middle = [INSIDE] * (end - start - 2)
            row[start:end] = [WHOLE] if end - start == 1 else [BEGINNING, *middle, END]
        tags += row
    return np.array(tags)


def _count_trigrams(observations: Observations, states: Ints, edge: int) -> TransitionModel:
    first, second, following = (observations.shifted(states, n, edge) for n in (-2, -1, 1))
    trigrams = np.zeros((edge + 1,) * 3, np.int32)
    np.add.at(trigrams, (first, second, states), 1)
    last = following == edge
    np.add.at(trigrams, (second[last], states[last], edge), 1)
    return TransitionModel(trigrams)
