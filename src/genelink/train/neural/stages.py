"""The recognizer's training stages: pretraining, one teacher for each fold, and the student."""

from __future__ import annotations

import random
import shutil
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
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
from genelink.recognize.neural.recognizer import FORMAT_VERSION, PART, NeuralRecognizer
from genelink.train import corpora, credits, unlabelled
from genelink.train.neural import examples
from genelink.train.neural.examples import Example
from genelink.train.neural.export import export
from genelink.train.neural.learner import Learner
from genelink.train.neural.plain_words import save_plain_words
from genelink.train.neural.renaming import Renamer, sentences_of
from genelink.train.neural.teaching import as_sentences, teach

_PRETRAINING_ABSTRACTS = 40_000
_TAUGHT_ABSTRACTS, _TAUGHT_PARAGRAPHS = 42_000, 15_000
_PLAIN_WORD_ABSTRACTS = 30_000
_EPOCHS = 10
CORPORA = (*corpora.NCBI_CORPORA, "bc2gm", "drugprot", "jnlpba", "bioid", "machine", "text")


class Trainer:
    def __init__(self, data: Path, table: GeneTable, vocabulary: Path, seed: int) -> None:
        self._data, self._vocabulary, self._seed = data, vocabulary, seed
        self._table, self._draw = table, random.Random(seed)
        self._words = marisa_trie.Trie().load(str(vocabulary / "vocabulary.marisa"))
        self._featurizer = Featurizer(self._words, table)

    def pretrain(self, out: Path) -> None:
        """Predict words, and the labels of corpora that no fold is ever scored on."""
        machine = corpora.unseen(self._data, corpora.machine_labelled(self._data))
        side = self._side_examples()
        side_once = examples.side_examples(self._featurizer, machine, "machine")
        abstracts = self._sample(unlabelled.abstracts(self._data), _PRETRAINING_ABSTRACTS)
        plain = examples.unlabelled_examples(self._featurizer, abstracts)
        learner = self._learner(None)
        epochs = [plain[n::2] + side_once[n::2] + side for n in range(2)]
        learner.fit(epochs, rate=4e-3, dropout=0.05, predict_words=True, seed=self._seed)
        torch.save(learner.state_dict(), out / "learner.pt")

    def train_teacher(self, pretrained: Path, fold: int, out: Path) -> None:
        """A recognizer that has not seen this fold's abstracts or its share of BC2GM."""
        learner = self._learner(pretrained)
        gold, side = self._gold_examples(fold), self._side_examples()
        epochs = [gold + self._draw.sample(side, len(side) // 12) for _ in range(_EPOCHS)]
        learner.fit(epochs, rate=3e-3, dropout=0.25, seed=self._seed + fold)
        torch.save(learner.state_dict(), out / "learner.pt")
        self._save(learner, gold, out)

    def train_student(self, pretrained: Path, teachers: Sequence[Path], out: Path) -> None:
        """Learn from the gold labels and from the teachers' labels on unlabelled text."""
        taught = self._taught_examples([self._learner(teacher) for teacher in teachers])
        gold = self._gold_examples(None)
        learner = self._learner(pretrained)
        epochs = [
            gold + renamed + taught[epoch::_EPOCHS]
            for epoch, renamed in enumerate(self._renamed_examples())
        ]
        learner.fit(epochs, rate=3e-3, dropout=0.2, seed=self._seed)
        self._save(learner, gold, out)
        self.add_plain_words(out)

    def add_plain_words(self, folder: Path) -> None:
        abstracts = self._sample(unlabelled.abstracts(self._data), _PLAIN_WORD_ABSTRACTS)
        save_plain_words(NeuralRecognizer(folder, self._table), self._featurizer, abstracts, folder)
        self._seal(folder)

    def _learner(self, checkpoint: Path | None) -> Learner:
        torch.manual_seed(self._seed)
        arrays = (np.load(self._vocabulary / name) for name in ("vectors.npy", "word_classes.npy"))
        learner = Learner(*arrays)
        if checkpoint:
            learner.load_state_dict(torch.load(checkpoint / "learner.pt", weights_only=True))
        return learner

    def _sample(self, documents: Iterable[Document], count: int) -> list[Document]:
        unseen = corpora.unseen(self._data, documents)
        return self._draw.sample(unseen, min(count, len(unseen)))

    def _taught_examples(self, teachers: Sequence[Learner]) -> list[Example]:
        """A third of the abstracts are shown sentence by sentence, as short inputs are."""
        abstracts = self._sample(unlabelled.abstracts(self._data), _TAUGHT_ABSTRACTS)
        paragraphs = islice(unlabelled.paragraphs(self._data), 0, None, 10)
        documents = abstracts + self._sample(paragraphs, _TAUGHT_PARAGRAPHS)
        passages = [examples.unlabelled_examples(self._featurizer, [d]) for d in documents]
        teach(teachers, [example for own in passages for example in own])
        taught: list[Example] = []
        for number, (document, own) in enumerate(zip(documents, passages, strict=True)):
            if number % 3 or len(own) != 1 or number >= len(abstracts):
                taught += own
                continue
            texts = sentences_of(document)
            taught += as_sentences(own[0], examples.unlabelled_examples(self._featurizer, texts))
        self._draw.shuffle(taught)
        return taught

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
        for corpus in corpora.NCBI_CORPORA:
            documents = corpora.pubtator(self._data, corpus)
            kept = [document for document in documents if corpora.fold_of(document) != held_out]
            gold += examples.ncbi_examples(self._featurizer, kept, corpus)
        return gold

    def _renamed_examples(self) -> Iterator[list[Example]]:
        """For each epoch, half of the abstracts renamed afresh, and half of those in sentences."""
        renamer = Renamer(self._table, self._words, self._draw)
        documents = [
            document
            for corpus in ("gnormplus", "nlm-gene")  # BioRED doesn't tell genes from families.
            for document in corpora.pubtator(self._data, corpus)
        ]
        for _ in range(_EPOCHS):
            renamed = list(map(renamer.rename, self._draw.sample(documents, len(documents) // 2)))
            sentences = [sentence for whole in renamed[::2] for sentence in sentences_of(whole)]
            yield examples.ncbi_examples(self._featurizer, renamed[1::2] + sentences, "renamed")

    def _save(self, learner: Learner, sample: list[Example], out: Path) -> None:
        export(
            learner,
            Batch(
                [example.passage for example in sample[:: len(sample) // 100 + 1] + sample[-20:]]
            ),
            out,
        )
        shutil.copyfile(self._vocabulary / "vocabulary.marisa", out / "vocabulary.marisa")
        self._seal(out)

    def _seal(self, out: Path) -> None:
        sources = credits.sources(self._data, *CORPORA)
        write_manifest(out, PART, FORMAT_VERSION, sources, seed=self._seed)
