"""Estimation of the back-off output model."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from genelink.recognize.ensemble.arrays import Floats, Ints
from genelink.recognize.ensemble.backoff import (
    STEPS_PER_NAT,
    OutputModel,
    Patterns,
    added_values,
    last_constraint,
    parent_of,
    pattern_keys,
    templates_of,
)
from genelink.recognize.ensemble.observations import Observations

_COUNT_BANDS = (2, 4, 10, 50, 500)
_WEIGHT_SAMPLE_WORDS = 100_000
_WEIGHT_SAMPLE_CELLS = 2_000_000
_WEIGHT_ITERATIONS = 40
_WEIGHT_DECAY = 10
_SENTENCES_AT_ONCE = 200
_LEAST_CORRECTION = 0.15
"""In nats. Most patterns change the estimate by less, and are not worth their space."""


class Design(NamedTuple):
    chains: Sequence[str]
    smoothing: float
    """How many observations the less specific pattern's estimate is worth."""


class _Counts(NamedTuple):
    """One template's patterns. The last pattern stands for all that are too rare."""

    values: Ints
    of_word: Ints
    of_parent: Ints
    tags: Floats
    minimum: int


class _Evidence(NamedTuple):
    """What one template says of some words or patterns, and the band of counts it rests on."""

    corrections: Floats
    bands: Ints


class OutputTrainer:
    """Counts the patterns, then weighs each template by how well it predicts unseen sentences."""

    def __init__(self, observations: Observations, tags: Ints, size: int, design: Design) -> None:
        self._sentence, self._tags, self._size = observations.sentence, tags, size
        self._smoothing = design.smoothing
        frequencies = np.bincount(tags, minlength=size) + 1
        self._prior = (frequencies / frequencies.sum()).astype(np.float32)
        self._counts: dict[str, _Counts] = {}
        for template in templates_of(design.chains):
            self._counts[template] = self._count(template, observations)
        self._weights = np.ones((len(self._counts), len(_COUNT_BANDS) + 1), np.float32)
        # One chain needs no weights: its corrections add up to its last pattern's estimate.
        if len(design.chains) > 1:
            self._fit_weights()

    def _count(self, template: str, observations: Observations) -> _Counts:
        parent = self._counts.get(parent_of(template))
        parents = parent.of_word if parent else np.zeros(len(self._tags), np.int64)
        values = added_values(template, observations)
        keys, first, inverse, totals = np.unique(
            pattern_keys(parents, values),
            return_index=True,
            return_inverse=True,
            return_counts=True,
        )
        # One sighting says much about a word itself, but little about its neighbours.
        minimum = 2 if last_constraint(template)[1] else 1
        kept = (totals >= minimum) & (keys >= 0)
        of_word = np.where(kept, np.cumsum(kept) - 1, -1)[inverse]
        tags = self._tally(of_word + 1, self._tags, int(kept.sum()) + 1)
        tags[0] = 0
        of_parent = np.append(parents[first[kept]], -1)
        return _Counts(values[first[kept]], of_word, of_parent, np.roll(tags, -1, axis=0), minimum)

    def _tally(self, groups: Ints, tags: Ints, group_count: int) -> Floats:
        cells = np.bincount(groups * self._size + tags, minlength=group_count * self._size)
        return cells.reshape(-1, self._size).astype(np.float32)

    def _held_out(self, words: Ints) -> Iterator[_Evidence]:
        """Each template's evidence on these words, with their own sentence's counts taken out."""
        estimates: dict[str, Floats] = {"": self._prior}
        for template, counts in self._counts.items():
            patterns = counts.of_word[words]
            groups, group = np.unique(patterns + (self._sentence[words] << 32), return_inverse=True)
            tags = counts.tags[patterns] - self._tally(group, self._tags[words], len(groups))[group]
            totals = np.einsum("wt->w", tags)
            tags[totals < counts.minimum] = 0
            estimates[template], evidence = self._interpolate(tags, estimates[parent_of(template)])
            yield evidence

    def _fit_weights(self) -> None:
        sample = min(_WEIGHT_SAMPLE_WORDS, _WEIGHT_SAMPLE_CELLS // self._size)
        stride = math.ceil(len(self._tags) / sample)
        words = np.flatnonzero(self._sentence % stride == 0)
        corrections, bands = map(np.stack, zip(*self._held_out(words), strict=True))
        corrections = corrections.transpose(0, 2, 1).copy()
        slots = bands + np.arange(len(bands))[:, None] * self._weights.shape[1]
        truth = self._tags[words], np.arange(len(words))
        # Scaling each weight by its evidence's size lets the optimizer finish in few steps.
        spread = np.bincount(slots.ravel(), corrections.var(axis=1).ravel(), self._weights.size)
        scale = 1 / np.sqrt(spread + 100)

        def loss(scaled: Floats) -> tuple[float, Floats]:
            weights = (scaled * scale).astype(np.float32)
            scores = np.einsum("ptw,pw->tw", corrections, weights[slots])
            scores += np.log(self._prior)[:, None]
            scores -= scores.max(axis=0)
            errors = np.exp(scores)
            totals = errors.sum(axis=0)
            errors /= totals
            errors[truth] -= 1
            slopes = np.einsum("ptw,tw->pw", corrections, errors)
            penalty = _WEIGHT_DECAY * weights
            gradient = np.bincount(slots.ravel(), slopes.ravel(), len(weights)) + penalty
            value = (np.log(totals) - scores[truth]).sum(dtype=np.float64) + penalty @ weights / 2
            return float(value), gradient * scale

        options = {"maxiter": _WEIGHT_ITERATIONS}
        fitted = minimize(loss, 0.2 / scale, jac=True, method="L-BFGS-B", options=options)
        self._weights[:] = (fitted.x * scale).reshape(self._weights.shape)

    def held_out_scores(self) -> Floats:
        """The training words' scores, each as if its sentence had not been trained on."""
        scores = np.tile(np.log(self._prior), (len(self._tags), 1))
        for first in range(0, int(self._sentence[-1]) + 1, _SENTENCES_AT_ONCE):
            start, end = np.searchsorted(self._sentence, [first, first + _SENTENCES_AT_ONCE])
            templates = self._held_out(np.arange(start, end))
            for weights, evidence in zip(self._weights, templates, strict=True):
                scores[start:end] += evidence.corrections * weights[evidence.bands, None]
        return scores

    def model(self) -> OutputModel:
        estimates: dict[str, Floats] = {"": self._prior[None]}
        corrections = {}
        for weights, (template, counts) in zip(self._weights, self._counts.items(), strict=True):
            general = estimates[parent_of(template)][counts.of_parent]
            estimates[template], evidence = self._interpolate(counts.tags, general)
            corrections[template] = evidence.corrections * weights[evidence.bands, None]
        kept = {t: np.abs(rows).max(axis=1) >= _LEAST_CORRECTION for t, rows in corrections.items()}
        kept[""] = np.ones(1, bool)
        for template, counts in reversed(self._counts.items()):
            kept[parent_of(template)][counts.of_parent[kept[template]]] = True

        patterns = {}
        for template, counts in self._counts.items():
            rows = np.flatnonzero(kept[template])
            parents = (np.cumsum(kept[parent_of(template)]) - 1)[counts.of_parent[rows]]
            steps = (corrections[template][np.append(rows, -1)] * STEPS_PER_NAT).round()
            keys = pattern_keys(parents, counts.values[rows])
            patterns[template] = Patterns(keys, steps.clip(-127, 127).astype(np.int8))
        return OutputModel(np.log(self._prior), patterns)

    def _interpolate(self, tags: Floats, general: Floats) -> tuple[Floats, _Evidence]:
        """A pattern's estimate, and its log ratio to the more general one, less a constant."""
        totals = np.einsum("wt->w", tags)
        borrowed = self._smoothing * general + np.float32(1e-7)
        estimate = (tags + borrowed) / (totals[:, None] + self._smoothing)
        return estimate, _Evidence(np.log(1 + tags / borrowed), np.digitize(totals, _COUNT_BANDS))
