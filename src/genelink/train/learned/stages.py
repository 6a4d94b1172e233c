"""The linker's training stages: species topics, names mined from text, and the rankers."""

from __future__ import annotations

import json
import shutil
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from genelink.document import Document
from genelink.kb import readers
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.learned import FORMAT_VERSION, PART, open_topics
from genelink.link.learned.cues import CueScanner
from genelink.link.learned.linker import LearnedLinker, Reader
from genelink.link.learned.species import EVIDENCE_FIELDS
from genelink.link.learned.usage import Counts, Usage
from genelink.link.profiles import Profiles
from genelink.manifest import write_manifest
from genelink.pipeline import batches
from genelink.recognize.neural import NeuralRecognizer
from genelink.text.parsed import ParsedText
from genelink.train import corpora, credits, unlabelled
from genelink.train.learned.cases import CORPUS_WEIGHTS, FOLDS, Case, count_uses, make_cases
from genelink.train.learned.fitting import SETTINGS, Fitter
from genelink.train.learned.mining import mine_uses
from genelink.train.learned.topics import false_species_names, train_topic_model
from genelink.train.learned.trees import save_trees
from genelink.train.learned.validation import Validation, best_threshold

CORPORA = (*CORPUS_WEIGHTS, "machine", "text")


def train_topics(data: Path, table: GeneTable, out: Path, seed: int) -> None:
    not_species = false_species_names(table, corpora.machine_labelled(data))
    texts = chain(
        corpora.unseen(data, unlabelled.abstracts(data)),
        islice(unlabelled.paragraphs(data), 0, None, 2),
    )
    model = train_topic_model(CueScanner(table, not_species), texts, seed)
    np.save(out / "topics.npy", model.weights)
    fields = {"taxa": model.taxa, "not_species": sorted(not_species)}
    (out / "topics.json").write_text(json.dumps(fields), encoding="utf-8")


class Trainer:
    def __init__(
        self,
        data: Path,
        table: GeneTable,
        profiles: Profiles,
        topics: Path,
        teachers: Sequence[Path],
        seed: int,
    ) -> None:
        self._data, self._table, self._profiles = data, table, profiles
        self._topics, self._seed = topics, seed
        self._scanner, self._topic_model = open_topics(topics, table)
        self._recognizers = [NeuralRecognizer(teacher, table) for teacher in teachers]
        self.cases = [
            case
            for corpus in CORPUS_WEIGHTS
            for case in make_cases(corpus, self._documents(corpus), self._recognizers)
        ]

    def _documents(self, corpus: str) -> list[Document]:
        if corpus == "bioid":
            return [d for d in corpora.bioid(self._data) if not corpora.is_held_out_article(d)]
        return corpora.pubtator(self._data, corpus)

    def _usage(self, cases: Sequence[Case], mined: Counts) -> Usage:
        return Usage.count(count_uses(self._table, (case.document for case in cases)), mined)

    def _reader(self, usage: Usage) -> Reader:
        return Reader(self._table, usage, self._scanner, self._topic_model)

    def cross_validate(self, mined: Counts, hidden: frozenset[str] = frozenset()) -> Fitter:
        """No document is read with counts from its own labels, which trees would overrate."""
        fold_readers = [
            self._reader(self._usage([case for case in self.cases if case.fold != fold], mined))
            for fold in range(FOLDS)
        ]
        readings = [
            reading
            for case in self.cases
            for reading in fold_readers[case.fold].read([case.parsed], [case.spans])
        ]
        fitter = Fitter(self._table, self._profiles, self.cases, readings, self._seed, hidden)
        fitter.fit()
        return fitter

    def _linker(self, fitter: Fitter, mined: Counts) -> LearnedLinker:
        usage = self._usage(self.cases, mined)
        reader = Reader(self._table, usage, self._scanner, self._topic_model, fitter.habit_model)
        return LearnedLinker(self._table, reader, self._profiles, fitter.fold_rankers(0), None, 0)

    def validation(self, mined: Counts, hidden: frozenset[str] = frozenset()) -> Validation:
        fitter = self.cross_validate(mined, hidden)
        return Validation(fitter, self._linker(fitter, Counter()))

    def mine(self, gene2pubmed: Sequence[Path], out: Path) -> None:
        """Link the unlabelled abstracts with a first linker, and count what their names meant."""
        machine = corpora.unseen(self._data, corpora.machine_labelled(self._data))
        mined = count_uses(self._table, machine)
        linker = self._linker(self.cross_validate(mined), mined)
        curated = defaultdict(set)
        for path in gene2pubmed:
            for gene_id, pmid in readers.gene2pubmed(path, {HUMAN}):
                curated[str(pmid)].add(gene_id)
        for batch in batches(corpora.unseen(self._data, unlabelled.abstracts(self._data))):
            texts = [ParsedText(document.text) for document in batch]
            readings = linker.judge(texts, self._recognizers[0].recognize(texts))
            for index, reading in readings.items():
                mined.update(mine_uses(self._table, reading, curated[batch[index].id or ""]))
        rows = [[key, gene_id, count] for (key, gene_id), count in sorted(mined.items())]
        (out / "uses.json").write_text(json.dumps(rows), encoding="utf-8")

    def train(self, mined_folder: Path, out: Path) -> None:
        mined = read_mined(mined_folder)
        validation = self.validation(mined)
        fitter = validation.fitter
        thresholds = {
            "threshold": best_threshold(*validation.all_species()),
            "threshold_for_given_species": best_threshold(*validation.human_genes()),
        }
        for name in SETTINGS:
            save_trees(fitter.final_trees(name), out / f"{name}.onnx")
        self._usage(self.cases, mined).save(out / "usage.marisa")
        np.save(out / "habits.npy", fitter.habit_model.weights)
        shutil.copytree(self._topics, out, dirs_exist_ok=True)
        write_manifest(
            out,
            PART,
            FORMAT_VERSION,
            credits.sources(self._data, *CORPORA),
            seed=self._seed,
            **thresholds,
            habit_taxa=fitter.habit_model.taxa,
            species_weights=dict(
                zip(EVIDENCE_FIELDS, fitter.species_weights.tolist(), strict=True)
            ),
        )


def read_mined(folder: Path) -> Counts:
    rows = json.loads((folder / "uses.json").read_bytes())
    return Counter({(key, gene_id): count for key, gene_id, count in rows})
