"""Word vectors for tokens and whole words, learned from the unlabelled text."""

from __future__ import annotations

import random
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

from genelink.text.tokens import TOKEN, WORD, token_form, word_form
from genelink.train import unlabelled

WIDTH = 128
VOCABULARY_SIZE = 120_000
# A word such as `IL-6` is sometimes shown as its tokens, so that both get vectors in one space.
_SHARE_OF_WHOLE_WORDS = 0.7


@lru_cache(maxsize=1 << 20)
def _renderings(chunk: str) -> tuple[str, str]:
    words = [(word, TOKEN.findall(word)) for word in WORD.findall(chunk)]
    whole = " ".join(word_form(word, tokens) for word, tokens in words)
    return whole, " ".join(token_form(token) for _, tokens in words for token in tokens)


def train_vectors(data: Path, folder: Path, seed: int) -> None:
    """Write `words.txt` and `vectors.npy`, most frequent word first."""
    draw = random.Random(seed)
    lines = [
        " ".join(_renderings(c)[draw.random() > _SHARE_OF_WHOLE_WORDS] for c in doc.text.split())
        for doc in chain(unlabelled.abstracts(data), unlabelled.paragraphs(data))
    ]
    draw.shuffle(lines)
    corpus = folder / "corpus.txt"
    corpus.write_text("\n".join(lines), encoding="utf-8")
    del lines
    model = Word2Vec(
        corpus_file=str(corpus),
        vector_size=WIDTH,
        sg=1,
        window=4,
        negative=6,
        sample=1e-4,
        min_count=4,
        max_final_vocab=VOCABULARY_SIZE,
        epochs=5,
        workers=2,
        seed=seed,
    )
    corpus.unlink()
    (folder / "words.txt").write_text("\n".join(model.wv.index_to_key), encoding="utf-8")
    np.save(folder / "vectors.npy", model.wv.vectors)
