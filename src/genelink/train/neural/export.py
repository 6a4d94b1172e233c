"""Writes a trained network as the files that the recognizer opens."""

from __future__ import annotations

import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from genelink.recognize.neural.batch import Batch
from genelink.train.neural.learner import Learner
from genelink.train.neural.quantize import quantize


class _Positional(nn.Module):
    """The exporter passes inputs by position."""

    def __init__(self, network: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.network, self.names = network, names

    def forward(self, *inputs: Tensor) -> Tensor:
        scores: Tensor = self.network(dict(zip(self.names, inputs, strict=True)))
        return scores


def export(learner: Learner, sample: Batch, folder: Path) -> None:
    """`network.int8.onnx` is the one that runs. `network.onnx` is kept for fine-tuning."""
    inputs = learner.inputs(sample)
    axes = {
        name: {0: "steps", 1: "lanes"} if name.endswith("_order") else {0: "tokens"}
        for name in inputs
    }
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the newer one fixes an LSTM's sequence length.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Positional(learner.network, list(inputs)).eval(),
            tuple(inputs.values()),
            folder / "network.onnx",
            input_names=list(inputs),
            output_names=["scores"],
            dynamic_axes=axes,
            opset_version=18,
            dynamo=False,
        )
    small = quantize(onnx.load(folder / "network.onnx"), sample.inputs(learner.vectors))
    onnx.save(small, folder / "network.int8.onnx")
    np.save(folder / "vectors.npy", learner.vectors)
    np.save(folder / "transitions.npy", learner.transitions)
