"""Trains the CRF with CRFsuite, and takes its weights out for the run time."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from genelink.cache import TextCache
from genelink.document import Document
from genelink.recognize.dictionary.crf import Crf
from genelink.recognize.dictionary.features import (
    WINDOW,
    WordClasses,
    place_attributes,
    word_attributes,
)
from genelink.recognize.dictionary.sentence import Sentence, read_sentences
from genelink.recognize.dictionary.weights import Weights
from genelink.recognize.neural.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE, tag_count
from genelink.text.parsed import ParsedText
from genelink.train.dictionary.examples import covered

_SETTINGS = {"c1": 0.02, "c2": 1.5, "max_iterations": 90, "feature.possible_transitions": True}


def train_crf(documents: Iterable[Document], classes: WordClasses) -> Crf:
    trainer = pycrfsuite.Trainer("lbfgs", _SETTINGS, verbose=False)
    windows = TextCache(partial(word_attributes, classes=classes), 1 << 20)
    for document in documents:
        for sentence in read_sentences(ParsedText(document.text)):
            trainer.append(attributes(sentence, windows), list(map(str, tags(sentence, document))))
    with TemporaryDirectory() as folder:
        model = str(Path(folder) / "model")
        trainer.train(model)
        return export(model, classes)


def attributes(sentence: Sentence, windows: TextCache[list[list[str]]]) -> list[list[str]]:
    found = place_attributes(sentence)
    for at, word in enumerate(sentence.words):
        for offset, given in zip(WINDOW, windows[word], strict=True):
            if 0 <= at - offset < len(found):
                found[at - offset] += given
    return found


def tags(sentence: Sentence, document: Document) -> list[int]:
    found = [OUTSIDE] * len(sentence.words)
    for mention in document.mentions:
        start, stop = covered(sentence.offsets, (mention.start, mention.end))
        # Two names may share a word, as in `C1-C2`. The first one keeps it.
        if start < stop and not any(found[start:stop]):
            inner = [INSIDE] * (stop - start - 2)
            found[start:stop] = [SINGLE] if stop - start == 1 else [BEGIN, *inner, END]
    return found


def export(model: str, classes: WordClasses) -> Crf:
    tagger = pycrfsuite.Tagger()
    with tagger.open(model):
        learned = tagger.info()
    rows = {name: row for row, name in enumerate(sorted({n for n, _ in learned.state_features}))}
    values, transitions = np.zeros((len(rows), tag_count(1))), np.zeros((tag_count(1),) * 2)
    for (name, tag), weight in learned.state_features.items():
        values[rows[name], int(tag)] = weight
    for (before, after), weight in learned.transitions.items():
        transitions[int(before), int(after)] = weight
    return Crf(Weights(list(rows), values), transitions, classes)
