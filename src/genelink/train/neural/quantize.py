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
from onnx import helper, numpy_helper

from genelink.ragged import Array
from genelink.recognize.neural.tokens import HASHED_FEATURES

_WEIGHT_LIMIT = 63  # Processors without VNNI overflow on full 8-bit weights.
_HEADROOM = 1.1
_SATURATED = 30.0
_PINS = 2
_EXTENSIONS = "com.microsoft"


def quantize(model: onnx.ModelProto, sample: Mapping[str, Array]) -> onnx.ModelProto:
    """`sample` is a batch of typical inputs, from which the ranges are taken."""
    rewriter = _Rewriter(model, _ranges(model, sample))
    for node in model.graph.node:
        rewriter.rewrite(node)
    graph = model.graph
    nodes: list[onnx.NodeProto] = []
    used = {output.name for output in graph.output}
    for node in reversed(rewriter.nodes):
        if used.intersection(node.output):
            nodes.insert(0, node)
            used.update(filter(None, node.input))
    arrays = [numpy_helper.from_array(a, n) for n, a in rewriter.arrays.items() if n in used]
    return helper.make_model(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, arrays),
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
        self._makers = {name: node for node in model.graph.node for name in node.output}
        self._pinned: dict[str, str] = {}

    def rewrite(self, node: onnx.NodeProto) -> None:
        if node.op_type == "Gemm":
            self._dense(node)
        elif node.op_type == "LSTM":
            self._lstm(node)
        elif node.op_type == "ReduceSum":
            self._embedding_sum(node)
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

    def _embedding_sum(self, node: onnx.NodeProto) -> None:
        """A product with stacked identity matrices adds up each token's rows, and is fastest."""
        name, indexes = self._makers[node.input[0]].input
        table = self.arrays[name]
        scale, zero = np.float32(np.abs(table).max() / 127), np.uint8(128)
        rows = self._add("Gather", (np.round(table / scale) + zero).astype(np.uint8), indexes)
        adder = np.tile(np.eye(table.shape[1], dtype=np.int8), (HASHED_FEATURES, 1))
        inputs = self._add("Flatten", rows), adder, scale, np.float32(1), zero
        self._add("MatMulIntegerToFloat", *inputs, output=node.output[0], domain=_EXTENSIONS)

    def _dense(self, node: onnx.NodeProto) -> None:
        values, weights, bias = node.input
        low, high = self._ranges[values]
        scale = np.float32((high - low) / 255)
        zero = np.uint8(round(-low / scale))
        small, scales = _by_column(self.arrays[weights].T)
        bytes_ = self._as_bytes(values, scale, zero)
        inputs = bytes_, small, scale, scales, zero, "", bias
        self._add("MatMulIntegerToFloat", *inputs, output=node.output[0], domain=_EXTENSIONS)

    def _as_bytes(self, values: str, scale: np.float32, zero: np.uint8) -> str:
        """Quantize ahead of the steps that only move or scale values: bytes move faster."""
        node = self._makers.get(values, onnx.NodeProto())
        if node.op_type in ("Concat", "Flatten", "Gather"):
            moved = len(node.input) if node.op_type == "Concat" else 1
            inputs = [self._as_bytes(name, scale, zero) for name in node.input[:moved]]
            attributes = {a.name: helper.get_attribute_value(a) for a in node.attribute}
            return self._add(node.op_type, *inputs, *node.input[moved:], **attributes)
        if node.op_type in ("Div", "Mul") and self._makers[node.input[1]].op_type == "Constant":
            factor = numpy_helper.to_array(self._makers[node.input[1]].attribute[0].t)
            scale = np.float32(scale * factor if node.op_type == "Div" else scale / factor)
            return self._as_bytes(node.input[0], scale, zero)
        return self._add("QuantizeLinear", values, scale, zero)

    def _with_pins(self, values: str) -> str:
        """An LSTM's input. The tokens get their pins once, before each direction orders them."""
        tokens, order = self._makers[values].input
        if tokens not in self._pinned:
            bounds = np.array(self._ranges[values], np.float32)
            shape = self._add("Concat", self._add("Shape", tokens, end=1), [_PINS], axis=0)
            parts = self._add("Clip", tokens, *bounds), self._add("Expand", bounds, shape)
            self._pinned[tokens] = self._add("Concat", *parts, axis=1)
        return self._add("Gather", self._pinned[tokens], order)

    def _lstm(self, node: onnx.NodeProto) -> None:
        pinned = self._with_pins(node.input[0])
        weights, recurrent, bias = (self.arrays[name] for name in node.input[1:4])
        width = recurrent.shape[2]

        def widened(matrix: Array) -> tuple[Array, Array]:
            by_gate = np.pad(matrix.reshape(4, width, -1), ((0, 0), (0, _PINS), (0, _PINS)))
            return _by_column(by_gate.reshape(4 * (width + _PINS), -1).T[None])

        # With the input gate shut and the others open, a pinned unit keeps its first state.
        biases = np.pad(bias.reshape(8, width), ((0, 0), (0, _PINS)))
        biases[:3, width:] = np.array([[-_SATURATED], [_SATURATED], [_SATURATED]])
        first_state = np.zeros((1, 1, width + _PINS), np.float32)
        first_state[..., width:] = _SATURATED, -_SATURATED
        lanes = self._add("Shape", pinned, start=1, end=2)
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
