"""Halves a trained network's LSTMs, which cost the most, and teaches it to answer as before."""

from __future__ import annotations

import logging
import random
import time
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn.functional import kl_div, mse_loss

from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.decode import TAGS
from genelink.train.neural.examples import Example
from genelink.train.neural.learner import (
    BATCH_TOKENS,
    Learner,
    fast_floats,
    hide_words,
    shuffled_batches,
)
from genelink.train.neural.network import WIDTH, Network

NARROW_WIDTH = 62
"""With the two units that `quantize` adds, it fills whole vector registers."""
_RATE, _TEMPERATURE, _STATE_WEIGHT = 2e-3, 1.5, 0.01
_HIDING_SHARE = 0.4

log = logging.getLogger(__name__)


def prune(wide: Learner, sample: Batch, width: int = NARROW_WIDTH) -> Learner:
    """A copy with only those LSTM units that move the next layer most on this sample."""
    network = wide.network.eval()
    state = network.state_dict()
    with torch.no_grad():
        _, *states = network.read(wide.inputs(sample))
    merged = []
    for name, values, weights in zip(
        ("rightward", "leftward"), states, state["merge.weight"].chunk(2, 1), strict=True
    ):
        units = (values.std(0) * weights.norm(dim=0)).topk(width).indices
        gates = (units + values.shape[1] * torch.arange(4)[:, None]).flatten()
        for key in [key for key in state if key.startswith(name)]:
            state[key] = state[key][gates][:, units] if "weight_hh" in key else state[key][gates]
        merged.append(weights[:, units])
    state["merge.weight"] = torch.cat(merged, 1)
    narrow = Learner(wide.vectors, wide.word_classes, width)
    narrow.network.load_state_dict(state)
    return narrow


def imitate(
    narrow: Learner, wide: Learner, pools: Iterable[Sequence[Example]], pool_count: int, seed: int
) -> None:
    """Match the wide network's tag scores and last hidden layer, on pools of unlabelled text."""
    draw = random.Random(seed)
    torch.manual_seed(seed)
    narrow.eval()
    wide.eval()
    # Most rows of the hashed features are too rare to be learned a second time.
    narrow.network.hashes.requires_grad_(False)
    optimizer = torch.optim.Adam(narrow.network.parameters(), _RATE, (0.9, 0.98), fused=True)
    began, step = time.process_time(), 0
    for number, pool in enumerate(pools):
        batches, total = shuffled_batches(pool, draw), 0.0
        for place, examples in enumerate(batches):
            step, left = step + 1, 1 - (number + place / len(batches)) / pool_count
            optimizer.param_groups[0]["lr"] = _RATE * min(step / 50, left)
            inputs = wide.inputs(Batch([example.passage for example in examples]))
            # The vectors were learned from this very text, and new text has more unknown words.
            if draw.random() < _HIDING_SHARE:
                hide_words(inputs)
            with fast_floats():
                loss = _difference(narrow.network, wide.network, inputs) / BATCH_TOKENS
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(narrow.network.parameters(), 0.1, foreach=True)
            optimizer.step()
            total += loss.item() / len(batches)
        seconds = time.process_time() - began
        log.info("pool %d of %d, loss %.5f, %.0f s", number + 1, pool_count, total, seconds)


def _difference(narrow: Network, wide: Network, inputs: dict[str, Tensor]) -> Tensor:
    with torch.no_grad():
        wanted = wide.refine(inputs, *wide.read(inputs))
        wanted_scores = wide.tags(wanted).float() / _TEMPERATURE
    hidden = narrow.refine(inputs, *narrow.read(inputs))
    scores = narrow.tags(hidden).float() / _TEMPERATURE
    loss = _STATE_WEIGHT * mse_loss(hidden.float(), wanted.float(), reduction="sum") / WIDTH
    for tags in TAGS.values():
        own, target = scores[:, tags].log_softmax(1), wanted_scores[:, tags].log_softmax(1)
        loss = loss + kl_div(own, target, reduction="sum", log_target=True)
    return loss
