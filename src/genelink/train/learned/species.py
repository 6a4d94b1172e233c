"""Fits the document-level species model to the share of a document's genes that each taxon has."""

from __future__ import annotations

from collections.abc import Sequence, Set
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from genelink.kb.species import MAIN_TAXA, species_of
from genelink.kb.store import GeneTable
from genelink.link.learned.cues import TOPIC_BUCKETS
from genelink.link.learned.reading import Reading
from genelink.link.learned.species import EVIDENCE_FIELDS, HABIT, WordModel
from genelink.link.learned.species_words import OTHER_TAXON
from genelink.train.learned.cases import FOLDS, Case
from genelink.train.learned.topics import word_matrix

Floats = NDArray[np.float64]
_EVIDENCE_PENALTY, _WORD_PENALTY = 0.1, 0.25


def _cross_entropy(scores: Floats, targets: Floats) -> tuple[float, Floats]:
    log_chances = scores - np.logaddexp.reduce(scores, 1, keepdims=True)
    errors = np.exp(log_chances) * targets.sum(1, keepdims=True) - targets
    return -(targets * log_chances).sum(), errors


class SpeciesFitter:
    def __init__(
        self, table: GeneTable, cases: Sequence[Case], readings: Sequence[Reading], hidden: Set[str]
    ) -> None:
        self._table, self._cases, self._readings = table, cases, readings
        self._taxa = [*table.table_taxa, OTHER_TAXON]
        self._shown = [name not in hidden for name in EVIDENCE_FIELDS]
        self._targets = np.array([self._shares(case) for case in cases])
        self._words = word_matrix([reading.scan.topics for reading in readings])

    def fit(self) -> tuple[Floats, WordModel]:
        """The evidence's weights, and the words that correct them: `xenograft` for human.

        Each reading is left with the correction of a word model that never saw its document.
        """
        offsets = self._evidence() @ self._fit_evidence()
        folds = np.array([case.fold for case in self._cases])
        for fold in range(FOLDS):
            model = self._fit_words(offsets, folds != fold)
            places = [self._taxa.index(taxon) for taxon in model.taxa]
            for reading in compress(self._readings, folds == fold):
                reading.evidence[places, HABIT] = model.scores([reading.scan.topics])[0]
        return self._fit_evidence().round(4), self._fit_words(offsets, folds >= 0)

    def _shares(self, case: Case) -> list[float]:
        taxa = []
        for gene in {gene for mention in case.document.mentions for gene in mention.genes}:
            row = self._table.row(gene.id)
            taxon = species_of(gene.taxon) if row is None else self._table.taxa.item(row)
            taxa.append(taxon if taxon in self._taxa else OTHER_TAXON)
        return [case.weight * taxa.count(taxon) / max(len(taxa), 1) for taxon in self._taxa]

    def _evidence(self) -> Floats:
        return np.asarray(np.array([reading.evidence for reading in self._readings]) * self._shown)

    def _fit_evidence(self) -> Floats:
        rows = self._evidence()

        def loss(weights: Floats) -> tuple[float, Floats]:
            value, errors = _cross_entropy(rows @ weights, self._targets)
            pull = _EVIDENCE_PENALTY * weights
            return value + float(pull @ weights) / 2, np.einsum("dt,dtf->f", errors, rows) + pull

        return np.asarray(minimize(loss, np.zeros(rows.shape[2]), jac=True, method="L-BFGS-B").x)

    def _fit_words(self, offsets: Floats, chosen: NDArray[np.bool_]) -> WordModel:
        """Only the three main species have enough labelled documents."""
        columns = [column for column, taxon in enumerate(self._taxa) if taxon in MAIN_TAXA]
        used = np.flatnonzero(self._words[chosen].getnnz(0) > 1)
        words, targets = self._words[chosen][:, used], self._targets[chosen]

        def loss(flat: Floats) -> tuple[float, Floats]:
            scores = offsets[chosen]
            scores[:, columns] += words @ flat.reshape(-1, len(columns))
            value, errors = _cross_entropy(scores, targets)
            pull = _WORD_PENALTY * flat
            return value + float(pull @ flat) / 2, (words.T @ errors[:, columns]).ravel() + pull

        start = np.zeros(len(used) * len(columns))
        fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 25}).x
        weights = np.zeros((TOPIC_BUCKETS + 1, len(columns)), np.float16)
        weights[used] = fitted.reshape(-1, len(columns))
        return WordModel([self._taxa[column] for column in columns], weights)
