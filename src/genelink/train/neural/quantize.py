"""Rewrites the exported network in 8-bit arithmetic whose results don't depend on the batch.

ONNX Runtime's own quantizer scales each layer's input by the range that it finds in the batch.
Here the dense layers get fixed ranges. Its 8-bit LSTM always measures the range, so it gets
two more inputs and two more units that are pinned to the ends of theirs.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

_WEIGHT_LIMIT = 63  # Processors without VNNI overflow on full 8-bit weights.
_HEADROOM = 1.1
_SATURATED = 30.0
_PINS = 2
_EXTENSIONS = "com.microsoft"

Array = NDArray[Any]


def quantize(model: onnx.ModelProto, sample: Mapping[str, Array]) -> onnx.ModelProto:
    """`sample` is a batch of typical inputs, from which the ranges are taken."""
    rewriter = _Rewriter(model, _ranges(model, sample))
    for node in model.graph.node:
        rewriter.rewrite(node)
    graph = model.graph
    used = {name for node in rewriter.nodes for name in node.input}
    arrays = [numpy_helper.from_array(a, n) for n, a in rewriter.arrays.items() if n in used]
    return helper.make_model(
        helper.make_graph(rewriter.nodes, graph.name, graph.input, graph.output, arrays),
        opset_imports=[*model.opset_import, helper.make_opsetid(_EXTENSIONS, 1)],
        ir_version=model.ir_version,
    )


def _ranges(model: onnx.ModelProto, sample: Mapping[str, Array]) -> dict[str, tuple[float, float]]:
    names = [node.input[0] for node in model.graph.node if node.op_type in ("Gemm", "LSTM")]
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    values = onnxruntime.InferenceSession(probe.SerializeToString()).run(names, dict(sample))
    bounds = (np.quantile(value, [0.00002, 0.99998]) * _HEADROOM for value in values)
    return {
        n: (min(low, -0.1), max(high, 0.1)) for n, (low, high) in zip(names, bounds, strict=True)
    }


def _by_column(weights: Array) -> tuple[Array, Array]:
    scales = (np.abs(weights).max(-2) / _WEIGHT_LIMIT).clip(1e-8).astype(np.float32)
    return np.round(weights / scales[..., None, :]).astype(np.int8), scales


class _Rewriter:
    def __init__(self, model: onnx.ModelProto, ranges: dict[str, tuple[float, float]]) -> None:
        self.arrays = {a.name: numpy_helper.to_array(a) for a in model.graph.initializer}
        self.nodes: list[onnx.NodeProto] = []
        self._ranges = ranges

    def rewrite(self, node: onnx.NodeProto) -> None:
        if node.op_type == "Gemm":
            self._dense(node)
        elif node.op_type == "LSTM":
            self._lstm(node)
        elif node.op_type == "Gather" and node.input[0] in self.arrays:
            self._embedding(node)
        else:
            self.nodes.append(node)

    def _add(self, op: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Inputs are tensors' names, or constants."""
        names = []
        for value in inputs:
            names.append(value if isinstance(value, str) else f"constant{len(self.arrays)}")
            if not isinstance(value, str):
                self.arrays[names[-1]] = np.asarray(value)
        output = output or f"step{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, names, [output], **attributes))
        return output

    def _embedding(self, node: onnx.NodeProto) -> None:
        table = self.arrays[node.input[0]]
        scale = np.float32(np.abs(table).max() / 127)
        rows = self._add("Gather", np.round(table / scale).astype(np.int8), node.input[1])
        self._add("DequantizeLinear", rows, scale, output=node.output[0])

    def _dense(self, node: onnx.NodeProto) -> None:
        values, weights, bias = node.input
        low, high = self._ranges[values]
        scale = np.float32((high - low) / 255)
        zero = np.uint8(round(-low / scale))
        small, scales = _by_column(self.arrays[weights].T)
        bytes_ = self._add("QuantizeLinear", values, scale, zero)
        inputs = bytes_, small, scale, scales, zero, "", bias
        self._add("MatMulIntegerToFloat", *inputs, output=node.output[0], domain=_EXTENSIONS)

    def _lstm(self, node: onnx.NodeProto) -> None:
        values = node.input[0]
        weights, recurrent, bias = (self.arrays[name] for name in node.input[1:4])
        width = recurrent.shape[2]
        bounds = np.array(self._ranges[values], np.float32)
        steps_and_lanes = self._add("Shape", values, end=2)
        pins = self._add("Expand", bounds, self._add("Concat", steps_and_lanes, [_PINS], axis=0))
        pinned = self._add("Concat", self._add("Clip", values, *bounds), pins, axis=2)

        def widened(matrix: Array) -> tuple[Array, Array]:
            by_gate = np.pad(matrix.reshape(4, width, -1), ((0, 0), (0, _PINS), (0, _PINS)))
            return _by_column(by_gate.reshape(4 * (width + _PINS), -1).T[None])

        # With the input gate shut and the others open, a pinned unit keeps its first state.
        biases = np.pad(bias.reshape(8, width), ((0, 0), (0, _PINS)))
        biases[:3, width:] = np.array([[-_SATURATED], [_SATURATED], [_SATURATED]])
        first_state = np.zeros((1, 1, width + _PINS), np.float32)
        first_state[..., width:] = _SATURATED, -_SATURATED
        lanes = self._add("Shape", values, start=1, end=2)
        cells = self._add("Expand", first_state, self._add("Concat", lanes, [1], axis=0))
        (small, scales), (small_recurrent, recurrent_scales) = widened(weights), widened(recurrent)
        zeros = np.zeros(scales.shape, np.int8)
        states = self._add(
            "DynamicQuantizeLSTM",
            *(pinned, small, small_recurrent, biases.reshape(1, -1), "", "", cells, ""),
            *(scales, zeros, recurrent_scales, zeros),
            domain=_EXTENSIONS,
            hidden_size=width + _PINS,
        )
        self._add("Slice", states, [0], [width], [3], output=node.output[0])
