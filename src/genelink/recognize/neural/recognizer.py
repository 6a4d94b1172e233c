"""Runs the network over texts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import marisa_trie
import numpy as np

from genelink.document import Span
from genelink.inference import open_session
from genelink.kb.store import GeneTable
from genelink.manifest import read_manifest
from genelink.recognize import Guideline
from genelink.recognize.neural.batch import Batch, group_by_length
from genelink.recognize.neural.decode import decode
from genelink.recognize.neural.features import PASSAGE_LENGTH, Featurizer
from genelink.recognize.neural.repeats import spread_names
from genelink.recognize.neural.series import join_series
from genelink.text.parsed import ParsedText

PART, FORMAT_VERSION = "neural", 1
_BATCH_TOKENS = 6000


class NeuralRecognizer:
    def __init__(self, folder: Path, table: GeneTable, guideline: Guideline = "ncbi") -> None:
        read_manifest(folder, PART, FORMAT_VERSION)
        vocabulary = marisa_trie.Trie().mmap(str(folder / "vocabulary.marisa"))
        self._featurizer = Featurizer(vocabulary, table)
        self._vectors = np.load(folder / "vectors.npy", mmap_mode="r").view(np.ndarray)
        self._transitions = np.load(folder / "transitions.npy")
        self._session = open_session(folder / "network.onnx")
        self._guideline = guideline
        self._table = table

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        owned = [(n, p) for n, text in enumerate(texts) for p in self._featurizer.passages(text)]
        passages = [passage for _, passage in owned]
        spans: list[list[Span]] = [[] for _ in texts]
        for group in group_by_length(passages, _BATCH_TOKENS):
            batch = Batch([passages[index] for index in group])
            (scores,) = self._session.run(None, batch.inputs(self._vectors))
            found = decode(batch, scores, self._transitions, self._guideline)
            for index, passage_spans in zip(group, found, strict=True):
                spans[owned[index][0]] += passage_spans
        return [self._tidy(text.text, sorted(own)) for text, own in zip(texts, spans, strict=True)]

    def _tidy(self, text: str, spans: list[Span]) -> list[Span]:
        if self._guideline == "bc2gm":
            return spans
        if len(text) > PASSAGE_LENGTH:
            spans = spread_names(text, spans)
        return join_series(text, spans, self._table.has_name)
