"""Which species a document is about, before any one name is considered."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import exp, inf, log, log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genelink.kb.species import HUMAN
from genelink.link.learned.cue_words import MOUSE, RAT
from genelink.link.learned.cues import OTHER_TAXON, CueKind
from genelink.link.learned.reading import Reading


class TaxonEvidence(NamedTuple):
    """What a document says for one taxon."""

    is_human: bool
    is_mouse: bool
    is_rat: bool
    is_other: bool
    topic: float
    """From words that go with the species in unlabelled text."""
    habit: float
    """From words that go with curators choosing it."""
    is_named: bool
    names: float
    persons: float
    cell_lines: float
    reagents: float
    hosts: float
    mutants: float
    cue_share: float
    in_title: bool
    is_first: bool
    attached_names: float
    names_listed: float
    names_listed_alone: float
    symbols_cased_so: float


class WordModel(NamedTuple):
    """A linear model of a text's species from its other words: `hippocampus` suggests rat."""

    taxa: list[int]
    weights: NDArray[np.float16]
    """A row for each word hash, and a last one of biases."""

    def scores(self, topics: set[int]) -> dict[int, float]:
        rows = self.weights.take(np.fromiter(topics, np.intp), axis=0)
        # Half-precision numbers add up exactly in double precision, in whatever order.
        scores = rows.sum(0, np.float64) / max(len(topics), 1) ** 0.5 + self.weights[-1]
        return dict(zip(self.taxa, scores.tolist(), strict=True))


def taxon_evidence(
    reading: Reading, taxa: Sequence[int], topic_model: WordModel, habit_model: WordModel | None
) -> dict[int, TaxonEvidence]:
    topics = topic_model.scores(reading.scan.topics)
    topic_total = log(sum(map(exp, topics.values())))
    unknown_topic = topics.get(OTHER_TAXON, -inf)
    habits = habit_model.scores(reading.scan.topics) if habit_model else {}
    kinds = Counter((cue.taxon, cue.kind) for cue in reading.scan.cues)
    cued = Counter(cue.taxon for cue in reading.cues)
    in_title = {cue.taxon for cue in reading.cues if cue.start < reading.title_end}
    first = reading.cues[0].taxon if reading.cues else None
    attached = Counter(sense.attached.taxon for sense in reading.senses if sense.attached)
    listed: Counter[int] = Counter()
    alone: Counter[int] = Counter()
    cased: Counter[int] = Counter()
    for sense in reading.senses:
        listing, casing = sense.lookup.listed_in, sense.lookup.cased_as_in
        listed.update(listing)
        cased.update(casing)
        if len(listing) == 1:
            alone.update(listing)
    count = len(reading.senses) + 1
    return {
        taxon: TaxonEvidence(
            taxon == HUMAN,
            taxon == MOUSE,
            taxon == RAT,
            taxon == OTHER_TAXON,
            max(topics.get(taxon, unknown_topic) - topic_total, -8.0),
            habits.get(taxon, 0.0),
            (taxon, CueKind.NAME) in kinds or (taxon, CueKind.MUTANT) in kinds,
            log1p(kinds.get((taxon, CueKind.NAME), 0)),
            log1p(kinds.get((taxon, CueKind.PERSON), 0)),
            log1p(kinds.get((taxon, CueKind.CELL_LINE), 0)),
            log1p(kinds.get((taxon, CueKind.REAGENT), 0)),
            log1p(kinds.get((taxon, CueKind.HOST), 0)),
            log1p(kinds.get((taxon, CueKind.MUTANT), 0)),
            cued.get(taxon, 0) / (len(reading.cues) + 0.5),
            taxon in in_title,
            taxon == first,
            attached.get(taxon, 0) / count,
            listed.get(taxon, 0) / count,
            alone.get(taxon, 0) / count,
            cased.get(taxon, 0) / count,
        )
        for taxon in (*taxa, OTHER_TAXON)
    }
