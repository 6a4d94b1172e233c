"""The network with its training-only heads, its losses and the training loop."""

from __future__ import annotations

import logging
import random
import time
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from genelink.recognize.neural.batch import Batch, group_by_length
from genelink.recognize.neural.crf import Chains
from genelink.recognize.neural.decode import TAGS
from genelink.train.neural.examples import SIDE_TASKS, Example
from genelink.train.neural.network import WIDTH, Network

WORD_CLASSES = 512
_BATCH_TOKENS = 4000
_UNKNOWN_RATE = 0.06
_NEXT_WORD_WEIGHT, _SIDE_WEIGHT = 0.1, 0.5

log = logging.getLogger(__name__)


class Learner(nn.Module):
    def __init__(self, vectors: NDArray[np.int8], word_classes: NDArray[np.int64]) -> None:
        super().__init__()
        self.vectors, self.word_classes = vectors, word_classes
        self.network = Network(vectors.shape[1])
        self.side_heads = nn.ModuleDict(
            {task: nn.Linear(WIDTH, 2 * len(types) + 1) for task, types in SIDE_TASKS.items()}
        )
        self.next_word = nn.Linear(WIDTH, WORD_CLASSES)
        self.previous_word = nn.Linear(WIDTH, WORD_CLASSES)

    def inputs(self, batch: Batch) -> dict[str, Tensor]:
        return {name: torch.from_numpy(a) for name, a in batch.inputs(self.vectors).items()}

    def scores(self, batch: Batch) -> NDArray[np.float32]:
        self.eval()
        with torch.no_grad(), _fast_floats():
            return np.asarray(self.network(self.inputs(batch)).float().numpy())

    @property
    def transitions(self) -> NDArray[np.float32]:
        return self.network.transitions.detach().numpy()

    def fit(
        self,
        epochs: Sequence[Sequence[Example]],
        *,
        rate: float,
        dropout: float,
        predict_words: bool = False,
        seed: int,
    ) -> None:
        draw = random.Random(seed)
        torch.manual_seed(seed)
        batches = [batch for examples in epochs for batch in _shuffled_batches(examples, draw)]
        optimizer = torch.optim.AdamW(
            self.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.03, fused=True
        )
        self.train()
        self.network.dropout = dropout
        began = time.process_time()
        for step, examples in enumerate(batches):
            for group in optimizer.param_groups:
                group["lr"] = rate * min((step + 1) / 50, 1, 1.5 * (1 - step / len(batches)))
            with _fast_floats():
                loss = self._loss(examples, draw, predict_words)
            optimizer.zero_grad()
            torch.autograd.backward(loss / _BATCH_TOKENS)
            nn.utils.clip_grad_norm_(self.parameters(), 0.5, foreach=True)
            optimizer.step()
            if step % 250 == 0:
                log.info("step %d of %d, %.0f s", step, len(batches), time.process_time() - began)

    def _loss(self, examples: list[Example], draw: random.Random, predict_words: bool) -> Tensor:
        batch = Batch([example.passage for example in examples])
        inputs = self.inputs(batch)
        _hide_words(inputs)
        tokens, right, left = self.network.read(inputs)
        loss = torch.zeros(())
        if predict_words:
            loss = loss + _NEXT_WORD_WEIGHT * self._next_word_loss(batch, right, left)
        if not any(example.allowed or example.taught or example.side for example in examples):
            return loss
        hidden = self.network.refine(inputs, tokens, right, left)
        rows = [np.arange(n) + at for at, n in zip(batch.offsets, batch.lengths, strict=True)]
        for task, head in self.side_heads.items():
            if having := [n for n, example in enumerate(examples) if task in example.side]:
                tags = torch.from_numpy(np.concatenate([examples[n].side[task] for n in having]))
                scores = head(hidden)[np.concatenate([rows[n] for n in having])]
                loss = loss + _SIDE_WEIGHT * cross_entropy(scores, tags, reduction="sum")
        return loss + self._crf_loss(examples, batch, self.network.tags(hidden).float(), draw)

    def _next_word_loss(self, batch: Batch, right: Tensor, left: Tensor) -> Tensor:
        """At each word boundary, each LSTM predicts the class of the word that it meets next."""
        ids, boundary = batch.tokens.word_vectors, batch.tokens.begins_word
        boundary[batch.offsets] = False
        after = torch.from_numpy(np.flatnonzero(boundary))
        classes = torch.from_numpy(self.word_classes[ids])
        ahead = self.next_word(right.index_select(0, after - 1))
        behind = self.previous_word(left.index_select(0, after))
        return cross_entropy(ahead, classes[after], reduction="sum") + cross_entropy(
            behind, classes[after - 1], reduction="sum"
        )

    def _crf_loss(
        self, examples: list[Example], batch: Batch, scores: Tensor, draw: random.Random
    ) -> Tensor:
        """A stand-in with the likelihood's gradient: expected tag counts less the targets' own."""
        loss, starts = torch.zeros(()), batch.tokens.sentence_starts
        for guideline, tags in TAGS.items():
            if not any(guideline in e.allowed or guideline in e.taught for e in examples):
                continue
            free_scores = scores[:, tags].detach().numpy()
            free = Chains(free_scores, self.transitions[tags, tags], starts)
            allowed = np.ones(free_scores.shape, bool)
            gradient = np.zeros(free_scores.shape)
            for example, at, length in zip(examples, batch.offsets, batch.lengths, strict=True):
                rows = slice(at, at + length)
                if guideline in example.allowed:
                    allowed[rows] = draw.choice(example.allowed[guideline])
                elif guideline in example.taught:
                    gradient[rows] = free.marginals[rows] - example.taught[guideline]
            if not allowed.all():
                gold_scores = np.where(allowed, free_scores, -np.inf)
                gold = Chains(gold_scores, self.transitions[tags, tags], starts)
                gradient += free.marginals - gold.marginals
                moves = free.transition_counts() - gold.transition_counts()
                loss = loss + (self.network.transitions[tags, tags] * _tensor(moves)).sum()
            loss = loss + (scores[:, tags] * _tensor(gradient)).sum()
        return loss


def _tensor(values: NDArray[Any]) -> Tensor:
    # Values near zero would become subnormal numbers, which are slow.
    return torch.from_numpy(values.round(8)).float()


def _fast_floats() -> torch.autocast:
    supported = torch.ops.mkldnn._is_mkldnn_bf16_supported()
    return torch.autocast("cpu", torch.bfloat16, enabled=supported)


def _hide_words(inputs: dict[str, Tensor]) -> None:
    """Make some words unknown throughout their passage, as new names will be."""
    chance = torch.rand(len(inputs["first_use"]), 2)[inputs["first_use"]]
    hidden = chance[:, 0] < _UNKNOWN_RATE
    inputs["vectors"][hidden] = 0
    inputs["hashes"][hidden, 0] = 0
    inputs["flags"][chance[:, 1] < _UNKNOWN_RATE, :8] = 0


def _shuffled_batches(examples: Sequence[Example], draw: random.Random) -> list[list[Example]]:
    """Grouped by length within random pools, so that batches differ between epochs."""
    shuffled = iter(draw.sample(examples, len(examples)))
    batches = []
    while pool := list(islice(shuffled, 4000)):
        groups = group_by_length([example.passage for example in pool], _BATCH_TOKENS)
        batches += [[pool[index] for index in group] for group in groups]
    draw.shuffle(batches)
    return batches
