"""Set the linker's three thresholds on BioCreative II's training abstracts."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from genelink.document import Document, Mention, Span
from genelink.evaluate import metrics
from genelink.evaluate.biocreative import read_lexicon_ids
from genelink.link.cosine import CosineLinker, Settings
from genelink.ragged import Array
from genelink.recognize import Recognizer
from genelink.text.parsed import ParsedText
from genelink.train import corpora

TASK_LEXICON = Path("train", "entrezGeneLexicon.list")
TRAINING_ABSTRACTS = 281
BM25_CUTS = (10.0, 15.0, 17.5, 20.0, 22.5, 25.0, 30.0)
MARGIN_CUTS = np.arange(-16, 7) / 10
COSINE_CUTS = np.arange(0, 26) / 100
_RESAMPLES = 200


@dataclass(frozen=True)
class Task:
    """Abstracts with their gold genes and the spans to link. Only the lexicon's genes count."""

    gold: Sequence[Document]
    texts: Sequence[ParsedText]
    spans: Sequence[Sequence[Span]]
    lexicon: Collection[int]

    @classmethod
    def recognized(cls, data: Path, gold: Sequence[Document], recognizer: Recognizer) -> Task:
        lexicon = read_lexicon_ids(data / TASK_LEXICON)
        texts = [ParsedText(document.text) for document in gold]
        return cls(gold, texts, recognizer.recognize(texts), lexicon)

    def score(self, linker: CosineLinker, settings: Settings) -> metrics.Score:
        linker.settings = settings
        found = [
            Document("", mentions=[Mention(0, 0, "", genes=genes) for genes in linked])
            for linked in linker.link(self.texts, self.spans)
        ]
        return metrics.ids(self.gold, found, self.lexicon)


def training_abstracts(data: Path) -> list[Document]:
    """With GNormPlus's labels, less the genes that the task's lexicon lacks."""
    lexicon = read_lexicon_ids(data / TASK_LEXICON)
    documents = corpora.pubtator(data, "gnormplus")[:TRAINING_ABSTRACTS]
    for mention in (mention for document in documents for mention in document.mentions):
        mention.genes = [gene for gene in mention.genes if gene.id in lexicon]
    return documents


def tune(linker: CosineLinker, task: Task, settings: Settings, seed: int = 0) -> Settings:
    """Each threshold is the median of its best values over resamples of the abstracts.

    F is flat near its peak, so the single best point of the grid is mostly noise.
    """
    bm25_cuts = [None] if settings.min_bm25 is None else BM25_CUTS
    counts = np.stack([_counts(linker, task, replace(settings, min_bm25=c)) for c in bm25_cuts], 2)
    size = len(task.gold)
    draws = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    right, found = np.tensordot(draws.astype(np.float32), counts, 1).swapaxes(0, 1)
    expected = draws @ [len(metrics.id_set(document)) for document in task.gold]
    f1 = 2 * right / np.maximum(found + expected[:, None, None, None], 1)
    best = np.unravel_index(f1.reshape(_RESAMPLES, -1).argmax(axis=1), f1.shape[1:])
    bm25, margin, cosine = (int(np.median(places)) for places in best)
    return replace(
        settings,
        min_bm25=bm25_cuts[bm25],
        min_margin=float(MARGIN_CUTS[margin]),
        min_cosine=float(COSINE_CUTS[cosine]),
    )


def _counts(linker: CosineLinker, task: Task, settings: Settings) -> Array:
    """For each abstract, the right genes and all genes found, at each margin and cosine cut."""
    linker.settings = replace(settings, min_margin=None, min_cosine=None)
    counts = np.zeros((len(task.gold), 2, len(MARGIN_CUTS), len(COSINE_CUTS)), np.float32)
    for row, gold, text, spans in zip(counts, task.gold, task.texts, task.spans, strict=True):
        passes: dict[int, Array] = {}
        for decision in (d for of_span in linker.decide(text, spans) for d in of_span):
            best = decision.options[0]
            if decision.rejected_by is None and best.gene_id in task.lexicon:
                grid = np.outer(decision.margin >= MARGIN_CUTS, best.similarity > COSINE_CUTS)
                passes[best.gene_id] = grid | passes.get(best.gene_id, False)
        row[0] = sum(passes[gene] for gene in passes.keys() & metrics.id_set(gold))
        row[1] = sum(passes.values())
    return counts
