"""The 2012 paper's Figure 3: precision, recall and F against the dictionary-confidence cut."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from genelink.evaluate.metrics import Score

_PAPER_CUT = -0.8
_MEASURES = (("Precision", "precision", 83.5), ("Recall", "recall", 82.5), ("F", "f1", 83.0))


def plot_thresholds(curves: Mapping[str, Mapping[float, Score]], path: Path) -> None:
    """One panel for each system, with the paper's best point marked."""
    figure = Figure(figsize=(3.6 * len(curves), 3.4), layout="constrained")
    panels = figure.subplots(1, len(curves), sharey=True, squeeze=False)[0]
    for panel, (title, scores) in zip(panels, curves.items(), strict=True):
        for label, measure, papers in _MEASURES:
            values = [100 * getattr(score, measure) for score in scores.values()]
            (line,) = panel.plot(list(scores), values, label=label)
            panel.plot(_PAPER_CUT, papers, "x", color=line.get_color())
        panel.set(title=title, xlabel="Dictionary-confidence cut")
        panel.grid(alpha=0.3)
    panels[0].plot([], [], "x", color="gray", label="The paper, at its best cut")
    panels[0].set_ylabel("Percent")
    panels[0].legend(loc="lower left")
    # A fixed salt and no date, so that equal results give an equal file.
    with matplotlib.rc_context({"svg.hashsalt": "genelink", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
