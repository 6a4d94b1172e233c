"""Passages with the targets that each kind of labelled text gives them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from genelink.document import Document
from genelink.pipeline import batches
from genelink.recognize import Guideline
from genelink.recognize.neural.crf import BEGIN, END, INSIDE, OUTSIDE, SINGLE, tag, tag_count
from genelink.recognize.neural.decode import FAMILY, GENE
from genelink.recognize.neural.features import Featurizer, Passage
from genelink.text.parsed import ParsedText

Allowed = NDArray[np.bool_]

_GENE = ("Gene",)
SIDE_TASKS = {
    "biored": (
        *_GENE,
        "DiseaseOrPhenotypicFeature",
        "ChemicalEntity",
        "SequenceVariant",
        "CellLine",
    ),
    "nlm-gene": ("Cell", "DomainMotif"),
    "drugprot": (*_GENE, "Chemical"),
    "jnlpba": ("protein", "DNA", "RNA", "cell_line", "cell_type"),
    "bioid": (*_GENE, "Species", "Chemical", "Cell", "Anatomy"),
    "machine": ("Disease", "Chemical", "Species", *_GENE),
}
"""Labels under other conventions or of other types, each learned by a head that isn't shipped."""


@dataclass(slots=True)
class Example:
    passage: Passage
    allowed: dict[Guideline, list[Allowed]] = field(default_factory=dict)
    """Masks of the tags that each token may have. Each step draws one of them."""
    taught: dict[Guideline, NDArray[np.float16]] = field(default_factory=dict)
    """The tag probabilities that the teachers gave."""
    side: dict[str, NDArray[np.int64]] = field(default_factory=dict)


def unlabelled_examples(featurizer: Featurizer, documents: Iterable[Document]) -> list[Example]:
    return [Example(passage) for _, passage in _passages(featurizer, documents)]


def side_examples(
    featurizer: Featurizer, documents: Iterable[Document], task: str
) -> list[Example]:
    return [
        Example(passage, side={task: _side_tags(passage, document, task)})
        for document, passage in _passages(featurizer, documents)
    ]


def ncbi_examples(
    featurizer: Featurizer, documents: Iterable[Document], corpus: str
) -> list[Example]:
    """BioRED calls families genes, so its names may have either type."""
    types = {"Gene": (GENE, FAMILY) if corpus == "biored" else (GENE,), "FamilyName": (FAMILY,)}
    examples = []
    for document, passage in _passages(featurizer, documents):
        labels = [([(m.start, m.end)], types[m.type]) for m in document.mentions]
        example = Example(passage, {"ncbi": [_allowed(passage, labels, 2)]})
        if corpus in SIDE_TASKS:
            example.side[corpus] = _side_tags(passage, document, corpus)
        examples.append(example)
    return examples


def bc2gm_examples(featurizer: Featurizer, documents: Iterable[Document]) -> list[Example]:
    """One mask has the gold spans alone, and one lets an alternative stand for each."""
    examples = []
    for document, passage in _passages(featurizer, documents):
        gold = [(mention.start, mention.end) for mention in document.mentions]
        strict = [([span], (GENE,)) for span in gold]
        loose = [(_variants(span, document.extras["alternatives"]), (GENE,)) for span in gold]
        masks = [_allowed(passage, labels, 1) for labels in (strict, loose)]
        examples.append(Example(passage, {"bc2gm": masks}))
    return examples


def _passages(
    featurizer: Featurizer, documents: Iterable[Document]
) -> Iterator[tuple[Document, Passage]]:
    for batch in batches(documents):
        for owner, passage in featurizer.passages([ParsedText(d.text) for d in batch]):
            yield batch[owner], passage


def _variants(gold: tuple[int, int], alternatives: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Those that share one character, or else the mask would allow no name at all."""
    covering = ([a for a in alternatives if a[0] <= at < a[1]] for at in range(*gold))
    return [gold, *max(covering, key=len)]


def _tokens(passage: Passage, start: int, end: int) -> range:
    return range(passage.ends.searchsorted(start, "right"), passage.starts.searchsorted(end))


def _allowed(
    passage: Passage, labels: Sequence[tuple[list[tuple[int, int]], Sequence[int]]], types: int
) -> Allowed:
    """Each label has one or more acceptable spans, and one or more acceptable types."""
    allowed = np.zeros((len(passage), tag_count(types)), bool)
    allowed[:, OUTSIDE] = True
    claimed, sentence_starts = np.zeros(len(passage), bool), passage.sentence_starts
    for spans, kinds in labels:
        options = [tokens for span in spans if (tokens := _tokens(passage, *span))]
        if not options:
            continue
        gold = options[0]
        first, last = sentence_starts.searchsorted([gold[0], gold[-1]], "right")
        if first != last or claimed[gold].any():
            allowed[gold] = True  # The tags can't express this label, so it teaches nothing.
            continue
        claimed[gold] = True
        allowed[max(o.start for o in options) : min(o.stop for o in options), OUTSIDE] = False
        for tokens in options:
            places = [BEGIN, *[INSIDE] * (len(tokens) - 2), END] if len(tokens) > 1 else [SINGLE]
            for kind in kinds:
                allowed[tokens, [tag(place, kind) for place in places]] = True
    return allowed


def _side_tags(passage: Passage, document: Document, task: str) -> NDArray[np.int64]:
    """0 outside a label; for each type, one tag that begins a label and one that continues it."""
    tags = np.zeros(len(passage), np.int64)
    for label in (*document.extras.get("entities", ()), *document.mentions):
        if label.type in SIDE_TASKS[task] and (tokens := _tokens(passage, label.start, label.end)):
            tags[tokens] = 2 * SIDE_TASKS[task].index(label.type) + 2
            tags[tokens[0]] -= 1
    return tags
