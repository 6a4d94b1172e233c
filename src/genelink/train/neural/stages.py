"""The recognizer's training stages: pretraining, one teacher for each fold, and the student."""

from __future__ import annotations

import logging
import random
import shutil
from collections.abc import Sequence
from pathlib import Path

import marisa_trie
import numpy as np
import torch

from genelink.document import Document
from genelink.evaluate.biocreative import read_bc2gm
from genelink.kb.store import GeneTable
from genelink.manifest import write_manifest
from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.features import Featurizer
from genelink.recognize.neural.recognizer import FORMAT_VERSION, PART
from genelink.train import corpora, unlabelled
from genelink.train.neural import examples
from genelink.train.neural.examples import Example
from genelink.train.neural.export import export
from genelink.train.neural.learner import Learner

NCBI_CORPORA = ("gnormplus", "nlm-gene", "biored")

log = logging.getLogger(__name__)


class Trainer:
    def __init__(self, data: Path, table: GeneTable, vocabulary: Path, seed: int) -> None:
        self._data, self._vocabulary, self._seed = data, vocabulary, seed
        self._draw = random.Random(seed)
        words = marisa_trie.Trie().load(str(vocabulary / "vocabulary.marisa"))
        self._featurizer = Featurizer(words, table)

    def learner(self, checkpoint: Path | None = None) -> Learner:
        torch.manual_seed(self._seed)
        arrays = (np.load(self._vocabulary / name) for name in ("vectors.npy", "word_classes.npy"))
        learner = Learner(*arrays)
        if checkpoint:
            learner.load_state_dict(torch.load(checkpoint / "learner.pt", weights_only=True))
        return learner

    def pretrain(self, out: Path) -> None:
        """Predict words, and the labels of corpora that no fold is ever scored on."""
        machine = corpora.unseen(self._data, corpora.machine_labelled(self._data))
        side = self._side_examples()
        side_once = examples.side_examples(self._featurizer, machine, "machine")
        plain = examples.unlabelled_examples(self._featurizer, self._unlabelled(40_000))
        learner = self.learner()
        epochs = [plain[n::2] + side_once[n::2] + side for n in range(2)]
        learner.fit(epochs, rate=4e-3, dropout=0.05, predict_words=True, seed=self._seed)
        torch.save(learner.state_dict(), out / "learner.pt")

    def train_fold(self, pretrained: Path | None, fold: int, out: Path, epochs: int = 10) -> None:
        """A recognizer that has not seen this fold's abstracts or its share of BC2GM."""
        learner = self.learner(pretrained)
        gold = self._gold_examples(fold)
        side = self._side_examples()
        rounds = [gold + self._draw.sample(side, len(side) // 12) for _ in range(epochs)]
        learner.fit(rounds, rate=3e-3, dropout=0.25, seed=self._seed + fold)
        torch.save(learner.state_dict(), out / "learner.pt")
        self._save(learner, gold, out)

    def _unlabelled(self, count: int) -> list[Document]:
        return self._draw.sample(
            corpora.unseen(self._data, unlabelled.abstracts(self._data)), count
        )

    def _side_examples(self) -> list[Example]:
        tasks = {
            "drugprot": corpora.pubtator(self._data, "drugprot"),
            "jnlpba": corpora.jnlpba(self._data),
            "bioid": [d for d in corpora.bioid(self._data) if not corpora.is_held_out_article(d)],
        }
        return [
            example
            for task, documents in tasks.items()
            for example in examples.side_examples(self._featurizer, documents, task)
        ]

    def _gold_examples(self, held_out: int | None) -> list[Example]:
        sentences = read_bc2gm(self._data / "train" / "bc2gm")
        kept = [s for s in sentences if corpora.fold_of(s, corpora.SENTENCE_FOLDS) != held_out]
        gold = examples.bc2gm_examples(self._featurizer, kept)
        for corpus in NCBI_CORPORA:
            documents = corpora.pubtator(self._data, corpus)
            kept = [document for document in documents if corpora.fold_of(document) != held_out]
            gold += examples.ncbi_examples(self._featurizer, kept, corpus)
        return gold

    def _save(self, learner: Learner, sample: Sequence[Example], out: Path) -> None:
        export(learner, Batch([example.passage for example in sample[:3]]), out)
        shutil.copyfile(self._vocabulary / "vocabulary.marisa", out / "vocabulary.marisa")
        write_manifest(out, PART, FORMAT_VERSION, [], seed=self._seed)
