"""The classifiers of the paper's other runs and of its ablations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from genelink.recognize.ensemble.arrays import Ints
from genelink.recognize.ensemble.backoff import last_constraint
from genelink.recognize.ensemble.dhmm import BEGINNING, OUTSIDE, WHOLE, NameTagger, PosTagger
from genelink.recognize.ensemble.observations import Observations, Vocabulary, Words
from genelink.recognize.ensemble.sentence import Name
from genelink.recognize.ensemble.svm import Svm
from genelink.recognize.ensemble.voting import Voters, names_from_labels
from genelink.train.ensemble.corpus import TaggedSentence
from genelink.train.ensemble.dhmm import (
    NAME_CHAINS,
    TaggedByPos,
    observe_training,
    train_pos_tagger,
)
from genelink.train.ensemble.voters import VoterTrainer

# For each of the paper's features: its kinds in the SVM, and its attributes in the DHMMs.
FEATURES = {
    "Orthographic feature": ({"orthography", "segment"}, {"orthography"}),
    "POS": ({"pos"}, {"pos"}),
    "Surface word": ({"word"}, {"word", "lower", "familiarity"}),
    "Trigger word": ({"TW1", "TW2"}, set[str]()),
    "Morphological pattern": ({"suffix"}, set[str]()),
}
_ONE_CHAIN = "pos orthography pos-1 pos+1 lower lower-1 lower+1"


@dataclass(frozen=True)
class Soloist:
    """One classifier with no vote."""

    vocabulary: Vocabulary
    pos: PosTagger
    model: Svm | NameTagger

    def find(self, sentences: Sequence[Words]) -> list[list[Name]]:
        plain = self.vocabulary.observe(sentences)
        observations = plain.with_pos(self.pos.tag(plain))
        if isinstance(self.model, Svm):
            inside = self.model.margins(observations, np.arange(len(plain.words))) > 0
            begins = np.zeros_like(inside)
        else:
            tags = self.model.tag(observations)
            inside, begins = tags != OUTSIDE, np.isin(tags, (WHOLE, BEGINNING))
        return names_from_labels(observations, inside, begins, np.ones(len(inside)))


@dataclass(frozen=True)
class ForeignPosTagger(PosTagger):
    """A tagger trained on another corpus, which numbers words in its own way."""

    vocabulary: Vocabulary

    def tag(self, observations: Observations) -> Ints:
        ends = np.cumsum(observations.lengths).tolist()
        sentences = [observations.words[a:b] for a, b in zip([0, *ends], ends, strict=False)]
        return super().tag(self.vocabulary.observe(sentences))


def train_foreign_tagger(corpus: Sequence[TaggedSentence]) -> PosTagger:
    vocabulary, observations = observe_training(corpus)
    tagger = train_pos_tagger(observations, [tag for s in corpus for tag in s.tags]).tagger
    return ForeignPosTagger(tagger.tags, tagger.transitions, tagger.output, vocabulary)


def with_first_tagger(trainer: VoterTrainer, voters: Voters, tagger: PosTagger) -> Voters:
    """The SVM and DHMM1, trained again on what this tagger makes of the training sentences."""
    pos = TaggedByPos(tagger, tagger.tag(trainer.observations))
    svm = trainer.svm(pos, trainer.features(pos))
    return replace(voters, pos1=tagger, svm=svm, dhmm1=trainer.dhmm(pos))


def without_feature(trainer: VoterTrainer, voters: Voters, feature: str) -> Voters:
    kinds, attributes = FEATURES[feature]
    features = voters.svm.features
    kept = {name: v for name, v in features.values.items() if name.split("=")[0] not in kinds}
    head_nouns = [] if "TW1" in kinds else features.head_nouns
    svm = trainer.svm(trainer.refined, replace(features, values=kept, head_nouns=head_nouns))
    voters = replace(voters, svm=svm)
    if not attributes:
        return voters
    chains = (
        " ".join(step for step in chain.split() if last_constraint(step)[0] not in attributes)
        for chain in NAME_CHAINS
    )
    return _with_chains(trainer, voters, [chain for chain in chains if chain])


def with_one_chain(trainer: VoterTrainer, voters: Voters) -> Voters:
    return _with_chains(trainer, voters, [_ONE_CHAIN])


def _with_chains(trainer: VoterTrainer, voters: Voters, chains: Sequence[str]) -> Voters:
    first, second = (trainer.dhmm(pos, chains) for pos in (trainer.refined, trainer.unrefined))
    return replace(voters, dhmm1=first, dhmm2=second)


def with_full_pmi(voters: Voters) -> Voters:
    first, second = (
        replace(dhmm, transitions=replace(dhmm.transitions, weight=1))
        for dhmm in (voters.dhmm1, voters.dhmm2)
    )
    return replace(voters, dhmm1=first, dhmm2=second)


def with_pos_not_held_out(trainer: VoterTrainer, voters: Voters) -> Voters:
    """Trained on the POS tags of taggers that have seen the training sentences' names."""
    pos = TaggedByPos(voters.pos2, voters.pos2.tag(trainer.observations))
    return replace(with_first_tagger(trainer, voters, voters.pos1), dhmm2=trainer.dhmm(pos))
