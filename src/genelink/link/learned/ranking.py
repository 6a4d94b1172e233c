"""The stages that rank a batch of readings: species priors, group, species, confidence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Set
from itertools import chain, islice
from math import exp

import numpy as np
from numpy.typing import NDArray

from genelink.link.learned.features import group_rows, taxon_rows, verdict_rows
from genelink.link.learned.reading import Reading
from genelink.link.learned.rows import Row, as_matrix
from genelink.link.profiles import Context, Profiles

Scorer = Callable[[NDArray[np.float32]], NDArray[np.float32]]
"""Gives each row of features its log odds."""

_NAMED_SPECIES_PENALTY = 2.5
"""How much a species that the user excluded loses, in log odds, if the text names it."""
_QUALIFIER_BONUS = 3.0
"""What `zebrafish` adds in `zebrafish tp53`. The corpora often overrule it; readers don't."""
_SOLE_SPECIES_BONUS, _FEW_SENSES = 2.0, 3
"""Likewise for the only species named, in a text with too few genes to tell by their symbols."""


def _scores(scorer: Scorer, rows: Iterable[Iterable[Row]]) -> Iterable[float]:
    flat = list(chain.from_iterable(rows))
    return iter(scorer(as_matrix(flat)).tolist() if flat else ())


def _softmax(scores: Iterable[float], rest: float = 0.0) -> list[float]:
    odds = list(map(exp, scores))
    total = sum(odds) + rest
    return [value / total for value in odds]


def weigh_species(reading: Reading, weights: NDArray[np.float64], wanted: Set[int] | None) -> None:
    """Set the document's priors. A species that the user excluded stays if the text names it."""
    scores = (reading.evidence @ weights).tolist()
    named = () if wanted is None else {cue.taxon for cue in reading.cues if cue.is_name}
    possible = {
        taxon: scores[row]
        for taxon, row in reading.evidence_rows.items()
        if wanted is None or taxon in wanted or taxon in named
    }
    reading.taxon_priors = _chances(possible, wanted)


def _chances(scores: dict[int, float], wanted: Set[int] | None) -> dict[int, float]:
    if wanted is not None:
        scores = {
            t: score - _NAMED_SPECIES_PENALTY * (t not in wanted) for t, score in scores.items()
        }
    return dict(zip(scores, _softmax(scores.values()), strict=True))


def describe_groups(
    readings: Sequence[Reading], contexts: Sequence[Context], profiles: Profiles
) -> None:
    for reading, context in zip(readings, contexts, strict=True):
        lead_ids = [group.lead_id for sense in reading.senses for group in sense.groups]
        cosines = profiles.cosines(context, lead_ids, missing=-1.0)
        for sense, rows in zip(reading.senses, group_rows(reading, cosines), strict=True):
            sense.group_rows = rows


def rank_groups(readings: Iterable[Reading], scorer: Scorer) -> None:
    """The chances leave room for a gene that is not among the candidates."""
    senses = [sense for reading in readings for sense in reading.senses]
    scores = _scores(scorer, (sense.group_rows for sense in senses))
    for sense in senses:
        sense.group_chances = _softmax(islice(scores, len(sense.groups)), rest=1.0)
        sense.choice = sense.group_chances.index(max(sense.group_chances))


def rank_taxa(readings: Sequence[Reading], scorer: Scorer, wanted: Set[int] | None) -> None:
    senses = [sense for reading in readings for sense in reading.senses]
    options = [rows for reading in readings for rows in taxon_rows(reading)]
    scores = _scores(scorer, (rows.values() for rows in options))
    sole_taxa = [
        reading.sole_taxon
        if len(reading.senses) <= _FEW_SENSES and sense.lookup.prefix_taxon is None
        else None
        for reading in readings
        for sense in reading.senses
    ]
    for sense, rows, sole in zip(senses, options, sole_taxa, strict=True):
        odds = dict(zip(rows, scores, strict=False))
        if sole is not None and sole in odds and (wanted is None or sole in wanted):
            odds[sole] += _SOLE_SPECIES_BONUS
        if sense.qualifier is not None and sense.qualifier in odds:
            odds[sense.qualifier] += _QUALIFIER_BONUS
        sense.taxon_chances = _chances(odds, wanted if sense.qualifier is None else None)
        sense.taxon = max(sense.taxon_chances, key=sense.taxon_chances.__getitem__)


def judge(readings: Sequence[Reading], scorer: Scorer) -> None:
    senses = [sense for reading in readings for sense in reading.senses]
    for sense, score in zip(senses, _scores(scorer, map(verdict_rows, readings)), strict=True):
        sense.confidence = 1 / (1 + exp(-score))
