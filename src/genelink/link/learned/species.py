"""Which species a document is about, before any one name is considered."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genelink.kb.species import HUMAN
from genelink.link.learned.cue_words import MOUSE, RAT
from genelink.link.learned.reading import Reading
from genelink.link.learned.species_words import OTHER_TAXON, CueKind
from genelink.ragged import Ints, bounds_of

Floats = NDArray[np.float64]

EVIDENCE_FIELDS = """is_human is_mouse is_rat is_other topic habit is_named
    names persons cell_lines reagents hosts mutants cue_share in_title is_first
    attached_names names_listed names_listed_alone symbols_cased_so""".split()
"""What a document says for one taxon.

`topic` is from words that go with the species in unlabelled text, and `habit` from words that go
with curators choosing it. The six from `names` on count the kinds of cue, in their order.
"""
_TOPIC, HABIT, _IS_NAMED, _KINDS = map(
    EVIDENCE_FIELDS.index, ("topic", "habit", "is_named", "names")
)
_CUE_SHARE, _IN_TITLE, _IS_FIRST, _ATTACHED, _LISTED, _ALONE, _CASED = range(
    _KINDS + len(CueKind), len(EVIDENCE_FIELDS)
)
_LEAST_TOPIC = -8.0


class WordModel(NamedTuple):
    """A linear model of a text's species from its other words: `hippocampus` suggests rat."""

    taxa: list[int]
    weights: NDArray[np.float16]
    """A row for each word hash, and a last one of biases."""

    def scores(self, topics: Sequence[Ints]) -> Floats:
        """A row for each text's topics, and a column for each taxon."""
        sizes = np.array([len(own) for own in topics])
        # The biases close each text's rows, so that none is without rows.
        rows = np.concatenate([part for own in topics for part in (own, [-1])])
        # Half-precision numbers add up exactly in double precision, in whatever order.
        weights = self.weights.take(rows, axis=0).astype(np.float64)
        sums, biases = np.add.reduceat(weights, bounds_of(sizes + 1)[:-1]), weights[-1]
        return np.asarray((sums - biases) / np.sqrt(np.maximum(sizes, 1))[:, None] + biases)


class EvidenceModel:
    def __init__(
        self, table_taxa: Sequence[int], topic_model: WordModel, habit_model: WordModel | None
    ) -> None:
        taxa = [*table_taxa, OTHER_TAXON]
        self.rows = {taxon: row for row, taxon in enumerate(taxa)}
        self._topic_model, self._habit_model = topic_model, habit_model
        self._identities = np.equal.outer(taxa, (HUMAN, MOUSE, RAT, OTHER_TAXON))
        # A model's scores are padded with a last column, for the taxa that it doesn't know.
        known = {taxon: column for column, taxon in enumerate(topic_model.taxa)}
        self._topic_columns = [known.get(taxon, known.get(OTHER_TAXON, -1)) for taxon in taxa]
        habits = habit_model.taxa if habit_model else []
        self._habit_columns = [habits.index(taxon) if taxon in habits else -1 for taxon in taxa]

    def evidence(self, readings: Sequence[Reading]) -> Floats:
        """For each reading, a row of `EVIDENCE_FIELDS` for each taxon."""
        evidence = self._counts(readings)
        evidence[:, :, :_TOPIC] = self._identities
        words = [reading.scan.topics for reading in readings]
        topics = self._topic_model.scores(words)
        topics -= np.log(np.exp(topics).sum(1, keepdims=True))
        padded = np.concatenate((topics, np.full((len(readings), 1), _LEAST_TOPIC)), axis=1)
        evidence[:, :, _TOPIC] = np.maximum(padded[:, self._topic_columns], _LEAST_TOPIC)
        if self._habit_model:
            padded = np.concatenate((self._habit_model.scores(words), np.zeros((len(words), 1))), 1)
            evidence[:, :, HABIT] = padded[:, self._habit_columns]
        kinds = evidence[:, :, _KINDS:_CUE_SHARE]
        evidence[:, :, _IS_NAMED] = kinds[:, :, CueKind.NAME] + kinds[:, :, CueKind.MUTANT] > 0
        np.log1p(kinds, out=kinds)
        totals = np.array([(len(each.cues) + 0.5, len(each.senses) + 1) for each in readings])
        evidence[:, :, _CUE_SHARE] /= totals[:, :1]
        evidence[:, :, _ATTACHED:] /= totals[:, 1:, None]
        return evidence

    def _counts(self, readings: Sequence[Reading]) -> Floats:
        width, size = len(EVIDENCE_FIELDS), len(self.rows) * len(EVIDENCE_FIELDS)
        starts = {taxon: row * width for taxon, row in self.rows.items()}
        cells: list[int] = []
        ends = [0]
        for reading in readings:
            if reading.scan.cues:
                cells += [starts[cue.taxon] + _KINDS + cue.kind for cue in reading.scan.cues]
                cells += [starts[cue.taxon] + _CUE_SHARE for cue in reading.cues]
                cells += [starts[cue.taxon] + _IS_FIRST for cue in reading.cues[:1]]
                for taxon, cue in reading.first_cues.items():
                    if cue.start < reading.title_end:
                        cells.append(starts[taxon] + _IN_TITLE)
            for sense in reading.senses:
                listing = sense.lookup.listed_in
                for taxon in listing:
                    cells.append(starts[taxon] + _LISTED)
                for taxon in sense.lookup.cased_as_in:
                    cells.append(starts[taxon] + _CASED)
                if len(listing) == 1:
                    cells.append(starts[listing[0]] + _ALONE)
                if sense.attached:
                    cells.append(starts[sense.attached.taxon] + _ATTACHED)
            ends.append(len(cells))
        offsets = np.arange(0, len(readings) * size, size).repeat(np.diff(ends))
        counts = np.bincount(np.array(cells, np.int64) + offsets, minlength=len(readings) * size)
        return counts.astype(np.float64).reshape(len(readings), -1, width)
