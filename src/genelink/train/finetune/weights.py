"""Reads a shipped network back into PyTorch, so that the bundle needs no second copy of it."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from genelink.errors import BundleError
from genelink.manifest import read_manifest
from genelink.recognize.neural.recognizer import FORMAT_VERSION, PART
from genelink.train.neural.learner import Learner

# An LSTM's gates in ONNX: input, output, forget, cell. In PyTorch: input, forget, cell, output.
_GATE_ORDER = [0, 2, 3, 1]


def restore_learner(folder: Path) -> Learner:
    """The heads that aren't shipped start afresh, and fine-tuning never uses them."""
    read_manifest(folder, PART, FORMAT_VERSION)
    vectors = np.load(folder / "vectors.npy")
    learner = Learner(vectors, np.zeros(len(vectors), np.int64))
    graph = onnx.load(folder / "network.onnx").graph
    stored = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    state = {name.removeprefix("network."): value for name, value in stored.items()}
    state["transitions"] = torch.tensor(np.load(folder / "transitions.npy"))
    operands = {node.name: node.input for node in graph.node}
    try:
        for name, module in learner.network.named_children():
            if isinstance(module, nn.LSTM):
                inputs, recurrent, biases = (
                    stored[n][0] for n in operands[f"/network/{name}/LSTM"][1:4]
                )
                parts = (inputs, recurrent, *biases.chunk(2))
                kinds = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
                state |= {
                    f"{name}.{k}_l0": _reordered(p) for k, p in zip(kinds, parts, strict=True)
                }
        learner.network.load_state_dict({key: state[key] for key in learner.network.state_dict()})
    except (KeyError, RuntimeError) as error:
        raise BundleError(f"{folder} holds a network that this genelink can't train.") from error
    return learner


def _reordered(gates: Tensor) -> Tensor:
    return torch.cat([gates.chunk(4)[gate] for gate in _GATE_ORDER])
