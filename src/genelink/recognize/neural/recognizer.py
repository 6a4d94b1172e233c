"""Runs the network over texts."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from genelink.document import Span
from genelink.inference import open_session
from genelink.kb.store import GeneTable
from genelink.manifest import read_manifest
from genelink.ragged import ranges
from genelink.recognize import Guideline
from genelink.recognize.neural.batch import Batch, group_by_length
from genelink.recognize.neural.decode import decode
from genelink.recognize.neural.features import PASSAGE_LENGTH, Featurizer
from genelink.recognize.neural.repeats import drop_other_senses, spread_names
from genelink.recognize.neural.series import join_series
from genelink.recognize.neural.symbols import add_unseen_symbols
from genelink.text.parsed import ParsedText

PART, FORMAT_VERSION = "neural", 1
_BATCH_TOKENS = 1200  # Larger batches fall out of the processor's cache.
_DECODED_PASSAGES = 300


class NeuralRecognizer:
    def __init__(self, folder: Path, table: GeneTable, guideline: Guideline = "ncbi") -> None:
        manifest = read_manifest(folder, PART, FORMAT_VERSION)
        vocabulary = marisa_trie.Trie().mmap(str(folder / "vocabulary.marisa"))
        # Which words are plain depends on what was labelled, so a fine-tuned model has no list.
        skips = guideline == "ncbi" and "plain_words.npy" in manifest.files
        plain_words = np.load(folder / "plain_words.npy") if skips else None
        self._featurizer = Featurizer(vocabulary, table, plain_words)
        self._vectors = np.load(folder / "vectors.npy", mmap_mode="r").view(np.ndarray)
        self._transitions = np.load(folder / "transitions.npy")
        self._session = open_session(folder / "network.int8.onnx")
        self._guideline = guideline
        self._table = table

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        owned = self._featurizer.passages(texts)
        spans: list[list[Span]] = [[] for _ in texts]
        for start in range(0, len(owned), _DECODED_PASSAGES):
            owners, passages = zip(*owned[start : start + _DECODED_PASSAGES], strict=True)
            batch = Batch(passages)
            found = decode(batch, self._scores(batch), self._transitions, self._guideline)
            if self._guideline == "ncbi":
                add_unseen_symbols([texts[n].text for n in owners], batch, found, self._table)
            for owner, own in zip(owners, found, strict=True):
                spans[owner] += own
        return [self._tidy(text, own) for text, own in zip(texts, spans, strict=True)]

    def _scores(self, whole: Batch) -> NDArray[np.float32]:
        scores = np.empty((len(whole.tokens), len(self._transitions)), np.float32)
        for group in group_by_length(whole.passages, _BATCH_TOKENS):
            inputs = Batch([whole.passages[index] for index in group]).inputs(self._vectors)
            rows = ranges(whole.offsets[group], whole.lengths[group])
            (scores[rows],) = self._session.run(None, inputs)
        return scores

    def _tidy(self, parsed: ParsedText, spans: list[Span]) -> list[Span]:
        if self._guideline == "bc2gm":
            return spans
        if len(parsed.text) > PASSAGE_LENGTH:
            spans = spread_names(parsed.text, drop_other_senses(parsed, spans))
        return join_series(parsed.text, spans, self._table.has_name)
