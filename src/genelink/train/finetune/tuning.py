"""Trains on a corpus, scores the result on its held-out part, and writes the model."""

from __future__ import annotations

import json
import logging
import math
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import marisa_trie

from genelink import tuned
from genelink.document import Document
from genelink.evaluate import metrics
from genelink.link.learned.usage import Usage
from genelink.loading import Loader
from genelink.manifest import Source, fingerprint, replacing_folder, write_manifest
from genelink.recognize.neural import recognizer
from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.features import Featurizer
from genelink.train.finetune.corpus import LabelTypes, relabel, settled_names, split
from genelink.train.finetune.weights import restore_learner
from genelink.train.learned.cases import count_uses
from genelink.train.neural.examples import ncbi_examples
from genelink.train.neural.export import export
from genelink.train.neural.teaching import teach

_RATE, _DROPOUT = 2e-3, 0.2
_EPOCHS = range(4, 41)
_TOKENS_TO_SEE = 600_000
"""A small corpus is gone through more often."""
_SAMPLE_PASSAGES = 100
"""The exporter measures the network's ranges on these."""

log = logging.getLogger(__name__)

Scores = dict[str, dict[str, float]]
"""Precision, recall and F1 by metric."""


@dataclass
class Tuner:
    bundle: Path | None = None
    kb: Path | None = None
    types: LabelTypes = field(default_factory=LabelTypes)
    held_out: float = 0.1
    epochs: int | None = None
    seed: int = 0

    def run(self, corpus: Sequence[Document], sources: list[Source], out: Path) -> dict[str, Any]:
        """Write the model, and return the settings and scores that its manifest records."""
        base = Loader(self.bundle, kb=self.kb)
        documents = relabel(corpus, self.types, base.table.history)
        training, held_out = split(documents, self.held_out, self.seed)
        before = _score(base, held_out)
        with replacing_folder(out) as folder:
            settings: dict[str, Any] = {
                "base": fingerprint(base.part("neural")),
                "gene_types": list(self.types.genes),
                "family_types": list(self.types.families),
                "training_documents": len(training),
                "held_out_documents": len(held_out),
                "seed": self.seed,
                "epochs": self._tune_network(base, training, folder / tuned.NETWORK),
            }
            if any(mention.genes for document in training for mention in document.mentions):
                uses = count_uses(base.table, training)
                Usage.count(uses, Counter()).save(folder / tuned.USAGE)
            names = json.dumps(settled_names(training, base.table), indent=1, sort_keys=True)
            (folder / tuned.NAMES).write_text(names + "\n", encoding="utf-8")
            write_manifest(folder, tuned.PART, tuned.FORMAT_VERSION, sources, **settings)
            if held_out:
                after = Loader(self.bundle, kb=self.kb, model=folder)
                settings |= {"before": before, "after": _score(after, held_out)}
                write_manifest(folder, tuned.PART, tuned.FORMAT_VERSION, sources, **settings)
        return settings

    def _tune_network(self, base: Loader, documents: list[Document], out: Path) -> int:
        shipped = base.part("neural")
        learner = restore_learner(shipped)
        vocabulary = marisa_trie.Trie().load(str(shipped / "vocabulary.marisa"))
        # Like BioRED, a corpus without families doesn't say that its names are single genes.
        style = "biored" if metrics.families_are_genes(documents) else "gnormplus"
        examples = ncbi_examples(Featurizer(vocabulary, base.table), documents, style)
        # The corpus teaches the default guideline. The other is held to its present answers.
        teach([learner], examples)
        for example in examples:
            example.side.clear()
        tokens = sum(len(example.passage) for example in examples)
        epochs = self.epochs or min(
            max(math.ceil(_TOKENS_TO_SEE / tokens), _EPOCHS[0]), _EPOCHS[-1]
        )
        log.info("%d documents, %d tokens, %d epochs", len(documents), tokens, epochs)
        learner.fit([examples] * epochs, rate=_RATE, dropout=_DROPOUT, seed=self.seed)
        out.mkdir()
        sample = list(islice(cycle(examples), _SAMPLE_PASSAGES))
        export(learner, Batch([example.passage for example in sample]), out)
        shutil.copyfile(shipped / "vocabulary.marisa", out / "vocabulary.marisa")
        write_manifest(out, recognizer.PART, recognizer.FORMAT_VERSION, [], seed=self.seed)
        return epochs


def _score(loader: Loader, gold: list[Document]) -> Scores:
    found = list(loader.pipeline().pipe(document.text for document in gold))
    scores = {"spans": metrics.spans(gold, found)}
    if any(map(metrics.id_set, gold)):
        scores["ids"] = metrics.ids(gold, found)
    return {
        name: {key: round(getattr(score, key), 4) for key in ("precision", "recall", "f1")}
        for name, score in scores.items()
    }
