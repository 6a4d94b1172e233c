"""The tagger's network: a BiLSTM, a look at the passage's other uses of each word, convolutions."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from genelink.recognize.neural.decode import TAGS
from genelink.recognize.neural.features import FLAG_BYTES
from genelink.recognize.neural.tokens import HASH_BUCKETS

WIDTH = 128
HASH_WIDTH = 48
VECTOR_SCALE = 32
"""Stored word vectors are int8 multiples of its inverse."""
TAG_COUNT = TAGS["bc2gm"].stop


def _take(rows: Tensor, index: Tensor) -> Tensor:
    return nn.functional.embedding(index, rows)


class Network(nn.Module):
    """Its inputs are those of `Batch.inputs`."""

    def __init__(self, vector_width: int) -> None:
        super().__init__()
        self.hashes = nn.Embedding(HASH_BUCKETS, HASH_WIDTH)
        nn.init.normal_(self.hashes.weight, std=0.03)
        self.embed = nn.Linear(2 * vector_width + HASH_WIDTH + 8 * FLAG_BYTES, WIDTH)
        self.norm = nn.LayerNorm(WIDTH)
        self.rightward = nn.LSTM(WIDTH, WIDTH)
        self.leftward = nn.LSTM(WIDTH, WIDTH)
        self.merge = nn.Linear(2 * WIDTH, WIDTH)
        self.elsewhere = nn.Linear(2 * WIDTH, WIDTH)
        self.near = nn.Linear(3 * WIDTH, WIDTH)
        self.far = nn.Linear(3 * WIDTH, WIDTH)
        self.tags = nn.Linear(WIDTH, TAG_COUNT)
        self.transitions = nn.Parameter(torch.zeros(TAG_COUNT, TAG_COUNT))
        self.dropout = 0.0

    def _drop(self, values: Tensor) -> Tensor:
        if not (self.training and self.dropout):
            return values
        # Drawing a number for each value would cost more than the layers do.
        masks = (torch.rand(64, values.shape[1]) > self.dropout) / (1 - self.dropout)
        return values * masks.to(values.dtype)[torch.randint(64, values.shape[:1])]

    def read(self, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Each token's embedding, and the states of the LSTMs that read up to it from each side."""
        parts = (
            inputs["vectors"].flatten(1).float() / VECTOR_SCALE,
            self.hashes(inputs["hashes"]).sum(1) * 2,
            inputs["flags"].float() * 2,
        )
        tokens = self.norm(self.embed(self._drop(torch.cat(parts, 1))))
        dropped = self._drop(tokens)
        right, _ = self.rightward(_take(dropped, inputs["forward_order"]))
        left, _ = self.leftward(_take(dropped, inputs["backward_order"]))
        return (
            tokens,
            _take(right.flatten(0, 1), inputs["forward_slot"]),
            _take(left.flatten(0, 1), inputs["backward_slot"]),
        )

    def refine(self, inputs: dict[str, Tensor], tokens: Tensor, *states: Tensor) -> Tensor:
        hidden = self.merge(self._drop(torch.cat(states, 1))) + tokens / 4
        first_use = inputs["first_use"]
        shares = hidden * inputs["use_share"].to(hidden.dtype)
        totals = _SumRows.apply(shares, first_use)  # type: ignore[no-untyped-call]
        others = torch.cat((_take(totals, first_use), _take(hidden, inputs["definition"])), 1)
        hidden = hidden + self.elsewhere(self._drop(others)).relu()
        hidden = hidden + self.near(_take(self._drop(hidden), inputs["near"]).flatten(1)).relu()
        hidden = hidden + self.far(_take(self._drop(hidden), inputs["far"]).flatten(1)).relu()
        return self._drop(hidden)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        scores: Tensor = self.tags(self.refine(inputs, *self.read(inputs)))
        return scores


class _SumRows(torch.autograd.Function):
    """`index_add`, with an ONNX form that adds whole rows and allows repeated indexes."""

    @staticmethod
    def forward(ctx, rows: Tensor, index: Tensor) -> Tensor:  # type: ignore[no-untyped-def]
        ctx.index = index
        return torch.zeros_like(rows).index_add_(0, index, rows)

    @staticmethod
    def backward(ctx, gradient: Tensor) -> tuple[Tensor, None]:  # type: ignore[no-untyped-def]
        return gradient[ctx.index], None

    @staticmethod
    def symbolic(graph, rows, index):  # type: ignore[no-untyped-def]
        column = graph.op("Unsqueeze", index, graph.op("Constant", value_t=torch.tensor([1])))
        return graph.op("ScatterND", graph.op("Sub", rows, rows), column, rows, reduction_s="add")
