"""Task 1A's score, and the paper's five kinds of error."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from genelink.evaluate.metrics import Offsets, Score, overlap, unmatched_spans
from genelink.recognize.ensemble.sentence import Name
from genelink.train.ensemble.corpus import TaggedSentence


class ErrorKind(StrEnum):
    LEFT = "Left boundary"
    RIGHT = "Right boundary"
    MISSED = "Missed name"
    SPURIOUS = "False positive"
    OTHER = "Miscellaneous"


def score(gold: Sequence[TaggedSentence], found: Sequence[list[Name]]) -> Score:
    rows = []
    for sentence, names in zip(gold, found, strict=True):
        missed, wrong = _unmatched(sentence, names)
        rows.append((len(sentence.names) - len(missed), len(wrong), len(missed)))
    return Score(np.array(rows, np.int64))


def count_errors(gold: Sequence[TaggedSentence], found: Sequence[list[Name]]) -> Counter[ErrorKind]:
    """A name with a wrong boundary is one error, though the score counts it as missed and wrong."""
    errors = Counter[ErrorKind]()
    for sentence, names in zip(gold, found, strict=True):
        missed, wrong = _unmatched(sentence, names)
        errors.update(_kind_of(span, sentence) for span in wrong)
        errors.update(ErrorKind.MISSED for m in missed if not any(overlap(m, w) for w in wrong))
    return errors


def _unmatched(sentence: TaggedSentence, names: list[Name]) -> tuple[set[Offsets], set[Offsets]]:
    found = {(name.start, name.end) for name in names}
    return unmatched_spans({*sentence.names}, found, {*sentence.alternatives})


def _kind_of(wrong: Offsets, sentence: TaggedSentence) -> ErrorKind:
    if not any(overlap(wrong, name) for name in sentence.names):
        return ErrorKind.SPURIOUS
    for accepted in sentence.names, sentence.alternatives:
        if any(end == wrong[1] for _, end in accepted):
            return ErrorKind.LEFT
        if any(start == wrong[0] for start, _ in accepted):
            return ErrorKind.RIGHT
    return ErrorKind.OTHER
