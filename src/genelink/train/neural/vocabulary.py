"""The word vectors as the network takes them."""

from __future__ import annotations

from pathlib import Path

import marisa_trie
import numpy as np
from sklearn.cluster import MiniBatchKMeans

from genelink.train.neural.learner import WORD_CLASSES
from genelink.train.neural.network import VECTOR_SCALE

_OWN_CLASSES = 128


def prepare_vocabulary(vectors_folder: Path, folder: Path, seed: int) -> None:
    """Write the words' trie, their int8 vectors and their classes. Row 0 is the unknown word."""
    words = (vectors_folder / "words.txt").read_text(encoding="utf-8").split("\n")
    vectors = np.load(vectors_folder / "vectors.npy")
    vectors -= vectors.mean(0)
    vectors *= np.sqrt(vectors.shape[1]) / np.linalg.norm(vectors, axis=1, keepdims=True)
    trie = marisa_trie.Trie(words)
    rows = np.array([trie[word] + 1 for word in words])

    stored = np.zeros((len(words) + 1, vectors.shape[1]), np.int8)
    # Steps of an eighth of a standard deviation lose nothing and compress by a third.
    stored[rows] = (np.round(vectors * 8) * (VECTOR_SCALE / 8)).clip(-127, 127)
    # Predicting a word's class costs far less than predicting the word.
    kmeans = MiniBatchKMeans(WORD_CLASSES - _OWN_CLASSES - 1, batch_size=4096, random_state=seed)
    kmeans.fit(vectors[_OWN_CLASSES:30_000])
    classes = np.zeros(len(stored), np.int64)
    classes[rows] = kmeans.predict(vectors) + _OWN_CLASSES + 1
    classes[rows[:_OWN_CLASSES]] = np.arange(_OWN_CLASSES) + 1

    trie.save(str(folder / "vocabulary.marisa"))
    np.save(folder / "vectors.npy", stored)
    np.save(folder / "word_classes.npy", classes)
