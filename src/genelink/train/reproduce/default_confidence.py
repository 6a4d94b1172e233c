"""What the confidence is worth: its calibration, and precision against recall."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from genelink.document import Document
from genelink.evaluate import metrics
from genelink.evaluate.metrics import Score
from genelink.train.reproduce.default_runs import MEASURES, Run, measures
from genelink.train.reproduce.report import Cell, Table

HIGH_THRESHOLD = 0.9
_THRESHOLDS = [percent / 100 for percent in (*range(0, 90, 5), *range(90, 99))]
_BINS = 10

Outcome = tuple[float, bool]
"""An answer's confidence, and whether it is right."""


def calibration_error(outcomes: Sequence[Outcome]) -> float:
    """The mean gap between confidence and accuracy, over bins of equal width."""
    confidences, right = np.array(outcomes, float).reshape(-1, 2).T
    bins = np.minimum(confidences * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / max(len(outcomes), 1))


def link_outcomes(run: Run, found: Sequence[Document]) -> Iterator[Outcome]:
    """A link is right if a gold mention that overlaps it has its gene."""
    for gold, document in zip(run.gold.documents, found, strict=True):
        for mention in document.mentions:
            expected = {
                gene.id
                for label in gold.mentions
                if metrics.overlap((label.start, label.end), (mention.start, mention.end))
                for gene in label.genes
            }
            yield from ((gene.confidence, gene.id in expected) for gene in mention.genes)


def id_outcomes(run: Run, found: Sequence[Document]) -> Iterator[Outcome]:
    """An ID has its surest link's confidence, since a threshold keeps it until that link goes."""
    for gold, document in zip(run.gold.documents, found, strict=True):
        genes = (gene for mention in document.mentions for gene in mention.genes)
        surest = {gene.id: gene.confidence for gene in sorted(genes, key=lambda g: g.confidence)}
        expected = metrics.id_set(gold)
        for gene, confidence in surest.items():
            if run.lexicon is None or gene in run.lexicon:
                yield confidence, gene in expected


def calibration(runs: Sequence[Run]) -> Table:
    def cells(
        chosen: Sequence[Run], outcomes: Callable[[Run, Sequence[Document]], Iterator[Outcome]]
    ) -> list[str]:
        reported = [outcome for run in chosen for outcome in outcomes(run, run.found)]
        uncut = [outcome for run in chosen for outcome in outcomes(run, run.uncut)]
        return [f"{calibration_error(each):.3f}" for each in (reported, uncut)]

    rows = []
    for name, chosen in _each_and_pooled(runs):
        links = cells(chosen, link_outcomes) if chosen[0].gold.has_spans else ["", ""]
        rows.append([name, *links, *cells(chosen, id_outcomes)])
    columns = ["Set", "Links", "Links, threshold 0", "IDs", "IDs, threshold 0"]
    return Table("Expected calibration error", columns, rows)


def at_high_threshold(runs: Sequence[Run]) -> Table:
    rows: list[list[Cell]] = [
        [name, *measures(Score(np.concatenate([r.ids(HIGH_THRESHOLD).counts for r in chosen])))]
        for name, chosen in _each_and_pooled(runs)
    ]
    return Table(f"IDs per document at threshold {HIGH_THRESHOLD}", ["Set", *MEASURES], rows)


def _each_and_pooled(runs: Sequence[Run]) -> list[tuple[str, list[Run]]]:
    """BC2GN stays out of the pool, which has its abstracts as GNormPlus labelled them."""
    pooled = [run for run in runs if run.gold.has_spans]
    return [*((run.name, [run]) for run in runs), ("All but BC2GN, pooled", pooled)]


def plot_precision_recall(runs: Sequence[Run], path: Path) -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    panel = figure.subplots()
    marks = {"o": None, "s": HIGH_THRESHOLD}
    for run in runs:
        curve = [_point(score) for score in map(run.ids, _THRESHOLDS) if score.tp]
        (line,) = panel.plot(*zip(*curve, strict=True), label=run.name)
        for marker, threshold in marks.items():
            panel.plot(*_point(run.ids(threshold)), marker, color=line.get_color())
    for marker, threshold in marks.items():
        label = "Default threshold" if threshold is None else f"Threshold {threshold}"
        panel.plot([], [], marker, color="gray", label=label)
    panel.set(title="Gene IDs per document", xlabel="Recall (%)", ylabel="Precision (%)")
    panel.grid(alpha=0.3)
    panel.legend(loc="lower left")
    # A fixed salt and no date, so that equal results give an equal file.
    with matplotlib.rc_context({"svg.hashsalt": "genelink", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def _point(score: Score) -> tuple[float, float]:
    return 100 * score.recall, 100 * score.precision
