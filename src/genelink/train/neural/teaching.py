"""Labels unlabelled text with the averaged opinion of several networks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from genelink.recognize.neural.batch import Batch, group_by_length
from genelink.recognize.neural.crf import Chains
from genelink.recognize.neural.decode import TAGS
from genelink.train.neural.examples import Example
from genelink.train.neural.learner import Learner

_BATCH_TOKENS = 8000


def teach(teachers: Sequence[Learner], examples: Sequence[Example]) -> None:
    """Give each example the tag probabilities of the teachers' averaged scores."""
    transitions = np.mean([teacher.transitions for teacher in teachers], axis=0)
    for group in group_by_length([example.passage for example in examples], _BATCH_TOKENS):
        batch = Batch([examples[index].passage for index in group])
        scores = np.mean([teacher.scores(batch) for teacher in teachers], axis=0)
        for guideline, tags in TAGS.items():
            chains = Chains(scores[:, tags], transitions[tags, tags], batch.tokens.sentence_starts)
            parts = np.split(chains.marginals.astype(np.float16), batch.offsets[1:])
            for index, marginals in zip(group, parts, strict=True):
                examples[index].taught[guideline] = marginals


def as_sentences(example: Example, alone: Sequence[Example]) -> Iterator[Example]:
    """Hand a passage's targets to its sentences, which `alone` holds as texts of their own.

    The student so learns from a lone sentence what its teachers learned from the whole abstract.
    """
    at = 0
    for sentence in alone:
        rows = slice(at, at := at + len(sentence.passage))
        taught = {guideline: targets[rows] for guideline, targets in example.taught.items()}
        yield Example(sentence.passage, taught=taught)
