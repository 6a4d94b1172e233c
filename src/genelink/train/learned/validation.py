"""The linker's cross-validated answers, and the thresholds that they suggest."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from genelink.document import Document, Gene
from genelink.evaluate import metrics
from genelink.kb.species import HUMAN
from genelink.link.learned.linker import LearnedLinker
from genelink.pipeline import mentions
from genelink.train.corpora import NCBI_CORPORA
from genelink.train.learned.cases import FOLDS
from genelink.train.learned.fitting import Fitter

Answers = tuple[list[Document], list[Document]]
"""Gold documents, and the same ones with every link that any threshold would give."""

log = logging.getLogger(__name__)


@dataclass
class Validation:
    fitter: Fitter
    linker: LearnedLinker

    def all_species(self, corpora: Sequence[str] = NCBI_CORPORA) -> Answers:
        return self._answers(corpora, self.linker)

    def human_genes(self) -> Answers:
        """As in BC2GN, whose training abstracts GNormPlus relabelled. Their readings change."""
        linker = replace(self.linker, taxa={HUMAN})
        for fold in range(FOLDS):
            pairs = zip(self.fitter.cases, self.fitter.readings, strict=True)
            readings = [r for case, r in pairs if (case.corpus, case.fold) == ("gnormplus", fold)]
            replace(linker, rankers=self.fitter.fold_rankers(fold)).judge_readings(readings)
        gold, found = self._answers(["gnormplus"], linker)
        human = set(linker.table.ids[linker.table.taxa == HUMAN].tolist())
        return [_keeping(document, lambda gene: gene.id in human) for document in gold], found

    def _answers(self, corpora: Sequence[str], linker: LearnedLinker) -> Answers:
        gold, found = [], []
        for case, reading in zip(self.fitter.cases, self.fitter.readings, strict=True):
            if case.corpus in corpora:
                text = case.document.text
                gold.append(case.document)
                found.append(
                    Document(text, None, mentions(text, case.spans, linker.genes(reading)))
                )
        return gold, found


def _keeping(document: Document, keep: Callable[[Gene], bool]) -> Document:
    kept = [replace(m, genes=list(filter(keep, m.genes))) for m in document.mentions]
    return replace(document, mentions=kept)


def cut_at(found: Sequence[Document], threshold: float) -> list[Document]:
    return [_keeping(document, lambda gene: gene.confidence >= threshold) for document in found]


def best_threshold(gold: Sequence[Document], found: Sequence[Document]) -> float:
    """The peak of a smooth curve through the scores, since their own peak is mostly noise."""
    thresholds = np.arange(0.25, 0.76, 0.05)
    scores = [metrics.ids(gold, cut_at(found, threshold)).f1 for threshold in thresholds]
    best = thresholds[np.polyval(np.polyfit(thresholds, scores, 3), thresholds).argmax()]
    log.info(
        "cross-validated F1 %.2f at threshold %.2f", 100 * np.interp(best, thresholds, scores), best
    )
    return round(float(best), 2)
