"""Learns which words are seldom part of a name, so that sentences of them alone can be skipped."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from genelink.document import Document
from genelink.recognize import Recognizer
from genelink.recognize.neural.features import Featurizer
from genelink.text.parsed import ParsedText
from genelink.train.neural.network import VECTOR_SCALE

_PLAIN_SHARE = 0.2
_PRIOR_WEIGHT = 3
_BATCH = 256


def save_plain_words(
    recognizer: Recognizer, featurizer: Featurizer, documents: Sequence[Document], folder: Path
) -> None:
    """A word's share of uses within the recognizer's spans, smoothed by its vector's."""
    vectors = np.load(folder / "vectors.npy") / np.float32(VECTOR_SCALE)
    uses, in_names = np.zeros((2, len(vectors)))
    for start in range(0, len(documents), _BATCH):
        texts = [ParsedText(document.text) for document in documents[start : start + _BATCH]]
        covered = [np.zeros(len(text.text)) for text in texts]
        for own, spans in zip(covered, recognizer.recognize(texts), strict=True):
            for span in spans:
                own[span.start : span.end] = not span.tentative
        for owner, passage in featurizer.passages(texts):
            np.add.at(uses, passage.word_vectors, 1)
            np.add.at(in_names, passage.word_vectors, covered[owner][passage.starts])
    seen = uses > 0
    is_name = in_names[seen] > _PLAIN_SHARE * uses[seen]
    if len(set(is_name)) == 2:
        prior = LogisticRegression(max_iter=300).fit(vectors[seen], is_name).predict_proba(vectors)
        plain = in_names + _PRIOR_WEIGHT * prior[:, 1] < _PLAIN_SHARE * (uses + _PRIOR_WEIGHT)
        plain[0] = False  # the unknown word
        np.save(folder / "plain_words.npy", plain)
