"""Measure the shipped bundle's default pipeline on the test sets."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from genelink.evaluate import metrics
from genelink.evaluate.causes import Cause, OrthologGroup
from genelink.evaluate.metrics import Score
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.learned.cue_words import MOUSE, RAT
from genelink.loading import Loader
from genelink.train import corpora
from genelink.train.reproduce import default_abbreviations, default_captions, default_confidence
from genelink.train.reproduce.default_runs import MEASURES, Run, measures, run_test_sets
from genelink.train.reproduce.report import Cell, Table

FIGURE = "precision-recall.svg"
_PUBLISHED = {
    ("BC2GN", "ids"): "GNormPlus 86.7, GeNo 86.4",
    ("BioRED", "ids"): "PubTator3 84.6, BELXTR 83.9, BELHD 78.0",
    ("BioRED", "ids-averaged"): "BELHD 80.5",
    ("BioRED", "spans"): "AIONER 92.5",
    ("BC2GM", "spans-alternatives"): "The 2012 paper 89.05",
}
_SPECIES = {HUMAN: "Human", MOUSE: "Mouse", RAT: "Rat"}
_OTHER_SPECIES, _NOT_IN_TABLE = "Other species", "Not in the gene table"


def reproduce(data: Path, out: Path) -> list[Table]:
    """The tables of docs/accuracy.md. The precision-recall plot goes into the folder `out`."""
    loader = Loader()
    table = loader.table

    def group(gene: int) -> int | None:
        return None if (row := table.row(gene)) is None else table.groups.item(row)

    runs = run_test_sets(data, loader)
    linked = [run for run in runs if run.gold.has_ids]
    default_confidence.plot_precision_recall(linked, out / FIGURE)
    articles = list(filter(corpora.is_held_out_article, corpora.bioid(data)))
    return [
        scores(runs),
        by_species([run for run in linked if run.gold.has_spans], table),
        default_confidence.at_high_threshold(linked),
        default_confidence.calibration(linked),
        errors(runs, group),
        default_captions.compare(articles, loader.pipeline(), group),
        default_abbreviations.score(data / "test" / "ab3p" / "MED1250_labeled"),
    ]


def scores(runs: Sequence[Run]) -> Table:
    rows = [
        [run.name, metric, *measures(score), _PUBLISHED.get((run.name, metric), "")]
        for run in runs
        for metric, score in run.gold.scores(run.found, run.lexicon).items()
    ]
    note = "; ".join(f"{run.name}: {len(run.found)} documents" for run in runs) + "."
    return Table("Test sets", ["Set", "Metric", *MEASURES, "Published F1"], rows, note)


def by_species(runs: Sequence[Run], table: GeneTable) -> Table:
    """A gene of the wrong species counts against both: missed in one, and wrong in the other."""

    def species(gene: int) -> str:
        row = table.row(gene)
        return _NOT_IN_TABLE if row is None else _SPECIES.get(table.taxa.item(row), _OTHER_SPECIES)

    rows: list[list[Cell]] = []
    for name in (*_SPECIES.values(), _OTHER_SPECIES, _NOT_IN_TABLE):
        score = _ids_of_kind(runs, species, name)
        rows.append([name, score.tp + score.fn, *measures(score)])
    note = f"Pooled over {', '.join(run.name for run in runs)}."
    return Table("IDs per document, by species", ["Species", "Gold IDs", *MEASURES], rows, note)


def _ids_of_kind(runs: Sequence[Run], kind_of: Callable[[int], str], kind: str) -> Score:
    counts = []
    for run in runs:
        for pair in zip(run.gold.documents, run.found, strict=True):
            gold, found = ({g for g in metrics.id_set(d) if kind_of(g) == kind} for d in pair)
            counts.append((len(gold & found), len(found - gold), len(gold - found)))
    return Score(np.array(counts))


def errors(runs: Sequence[Run], group: OrthologGroup) -> Table:
    counts = [
        Counter(error.cause for error in run.gold.errors(run.found, group, run.lexicon))
        for run in runs
    ]
    rows: list[list[Cell]] = [[cause, *(count[cause] for count in counts)] for cause in Cause]
    return Table("Errors by cause", ["Cause", *(run.name for run in runs)], rows)
