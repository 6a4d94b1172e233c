"""The default pipeline's answers on each test set, and how their scores are written."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from genelink.document import Document
from genelink.evaluate import metrics
from genelink.evaluate.biocreative import read_lexicon_ids
from genelink.evaluate.gold import GoldSet, read_gold
from genelink.evaluate.metrics import Score
from genelink.loading import Loader
from genelink.train.cosine.tuning import TASK_LEXICON
from genelink.train.learned.validation import cut_at
from genelink.train.reproduce.report import Cell

MEASURES = ("Precision", "Recall", "F1 (95% interval)")
_RESAMPLES = 1000


@dataclass(frozen=True)
class Run:
    name: str
    gold: GoldSet
    found: list[Document]
    """At the default threshold."""
    uncut: list[Document]
    """At threshold 0, with every link that any threshold gives. Empty if the set has no IDs."""
    lexicon: Collection[int] | None = None

    def ids(self, threshold: float | None = None) -> Score:
        found = self.found if threshold is None else cut_at(self.uncut, threshold)
        return metrics.ids(self.gold.documents, found, self.lexicon)


def run_test_sets(data: Path, loader: Loader) -> list[Run]:
    test = data / "test"
    return [
        run_set("BC2GN", read_gold(test / "bc2gn"), loader, read_lexicon_ids(data / TASK_LEXICON)),
        run_set("BioRED", read_gold(test / "biored.pubtator"), loader),
        run_set("NLM-Gene", read_gold(test / "nlm-gene.pubtator"), loader),
        run_set("GNormPlus", read_gold(test / "gnormplus.pubtator"), loader),
        run_set("BC2GM", read_gold(test / "bc2gm"), loader),
    ]


def run_set(
    name: str, gold: GoldSet, loader: Loader, lexicon: Collection[int] | None = None
) -> Run:
    """With the options that `genelink evaluate` takes for this kind of set."""

    def annotate(threshold: float | None) -> list[Document]:
        pipeline = loader.pipeline(
            species="human" if gold.task == "bc2gn" else None,
            guideline="bc2gm" if gold.task == "bc2gm" else "ncbi",
            threshold=threshold,
        )
        return list(pipeline.pipe(gold.unlabelled()))

    return Run(name, gold, annotate(None), annotate(0.0) if gold.has_ids else [], lexicon)


def measures(score: Score) -> list[Cell]:
    low, high = score.intervals().f1
    f1 = f"{100 * score.f1:.1f} ({100 * low:.1f} to {100 * high:.1f})"
    return [100 * score.precision, 100 * score.recall, f1]


def change(before: Score, after: Score) -> str:
    """The change in F1, with a 95% interval from resampling the same documents for both."""
    size = len(before.counts)
    samples = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    changes = [Score(after.counts[s]).f1 - Score(before.counts[s]).f1 for s in samples]
    low, high = 100 * np.percentile(changes, [2.5, 97.5])
    return f"{100 * (after.f1 - before.f1):+.1f} ({low:+.1f} to {high:+.1f})"
