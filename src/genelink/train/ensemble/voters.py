"""Training of the three classifiers and their POS taggers."""

from __future__ import annotations

from collections.abc import Sequence

from genelink.recognize.ensemble.dhmm import OUTSIDE, NameTagger
from genelink.recognize.ensemble.features import SvmFeatures
from genelink.recognize.ensemble.svm import Svm
from genelink.recognize.ensemble.voting import Voters
from genelink.train.ensemble import dhmm
from genelink.train.ensemble.corpus import TaggedSentence
from genelink.train.ensemble.dhmm import TaggedByPos
from genelink.train.ensemble.features import select_features
from genelink.train.ensemble.pos import refined_tags, unrefined_tags
from genelink.train.ensemble.svm import train_svm


class VoterTrainer:
    """Holds what every classifier is trained on: the corpus, as both BioCreative taggers tag it."""

    def __init__(self, sentences: Sequence[TaggedSentence], seed: int) -> None:
        self.sentences, self._seed = sentences, seed
        self.vocabulary, self.observations = dhmm.observe_training(sentences)
        self._name_tags = dhmm.name_tags(sentences)
        tags = unrefined_tags(sentences)
        unrefined = dhmm.train_pos_tagger(self.observations, tags)
        self.unrefined = unrefined.held_out(self.observations)
        tags = refined_tags(self.observations, tags, self._name_tags, unrefined)
        self.refined = dhmm.train_pos_tagger(self.observations, tags).held_out(self.observations)

    def features(self, pos: TaggedByPos) -> SvmFeatures:
        return select_features(self.sentences, pos.tagger.tags)

    def svm(self, pos: TaggedByPos, features: SvmFeatures) -> Svm:
        observations = self.observations.with_pos(pos.tags)
        return train_svm(features, observations, self._name_tags != OUTSIDE, self._seed)

    def dhmm(self, pos: TaggedByPos, chains: Sequence[str] = dhmm.NAME_CHAINS) -> NameTagger:
        observations = self.observations.with_pos(pos.tags)
        return dhmm.train_name_tagger(observations, self._name_tags, chains)

    def closed_3(self) -> Voters:
        """The paper's best run: the SVM and DHMM1 on refined POS, and DHMM2 on unrefined POS."""
        refined, unrefined = self.refined, self.unrefined
        return Voters(
            self.vocabulary,
            refined.tagger,
            unrefined.tagger,
            self.svm(refined, self.features(refined)),
            self.dhmm(refined),
            self.dhmm(unrefined),
        )
