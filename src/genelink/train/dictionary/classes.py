"""Word classes for the CRF, from the word vectors."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import marisa_trie
import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.linear_model import LogisticRegression

from genelink.ragged import Array
from genelink.recognize.dictionary.features import WordClasses
from genelink.text.tokens import TOKEN, word_form
from genelink.train.dictionary.examples import Labelled

_CLUSTERS = (64, 256, 1024)


def learn_classes(vectors: Path, sentences: Iterable[Labelled], seed: int) -> WordClasses:
    words = (vectors / "words.txt").read_text(encoding="utf-8").split("\n")
    points = np.load(vectors / "vectors.npy")
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    columns = [_gene_likeness(words, points, sentences)]
    for count in _CLUSTERS:
        count = min(count, len(words))
        means = MiniBatchKMeans(count, init="random", n_init=1, max_iter=6, batch_size=4096)
        columns.append(means.set_params(random_state=seed).fit_predict(points))
    trie = marisa_trie.Trie(words)
    return WordClasses(trie, np.column_stack(columns)[np.argsort([trie[word] for word in words])])


def _gene_likeness(words: list[str], points: Array, sentences: Iterable[Labelled]) -> Array:
    """A linear classifier's log odds, in whole steps, that a word mostly stands in names."""
    rows = {word: row for row, word in enumerate(words)}
    uses = np.zeros((len(words), 2))
    for terms, gold, _ in sentences:
        inside = {at for start, stop in gold for at in range(start, stop)}
        for at, term in enumerate(terms):
            if (row := rows.get(word_form(term, TOKEN.findall(term)))) is not None:
                uses[row, int(at in inside)] += 1
    seen = uses.any(axis=1)
    model = LogisticRegression(C=10, max_iter=300).fit(points[seen], uses[seen].argmax(axis=1))
    return np.asarray(model.decision_function(points).round().clip(-6, 4) + 6, int)
