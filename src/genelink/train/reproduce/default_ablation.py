"""What each kind of evidence gives the default linker, by cross-validation on training corpora."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from genelink.evaluate import metrics
from genelink.link.learned.features import GROUP_FEATURES
from genelink.link.learned.usage import Counts
from genelink.train.learned.stages import Trainer
from genelink.train.learned.validation import best_threshold, cut_at
from genelink.train.reproduce.default_runs import MEASURES, change, measures
from genelink.train.reproduce.report import Cell, Table


class Ablation(NamedTuple):
    name: str
    hidden: frozenset[str] = frozenset()
    mined: bool = True
    """Mined counts also supply candidates, which hiding their features would leave in place."""


_ABOUT_OTHER_NAMES = frozenset(
    [name for name in GROUP_FEATURES if name.startswith("other_")]
    + """long_level paralogs_named attached_elsewhere same_gene_elsewhere
    other_species_elsewhere""".split()
)
ABLATIONS = (
    Ablation("Everything"),
    Ablation("Without the species word models", frozenset({"topic", "habit"})),
    Ablation("Without names and counts mined from unlabelled text", mined=False),
    Ablation("Without the profile cosine", frozenset({"cosine", "cosine_behind"})),
    Ablation(
        "Without the recognizer's probabilities",
        frozenset({"mean_score", "best_score", "family_share", "least_family_share"}),
    ),
    Ablation("Without the coherence and abbreviation features", _ABOUT_OTHER_NAMES),
)


def reproduce(trainer: Trainer, mined: Counts) -> list[Table]:
    """Each row refits the rankers and chooses its own threshold, as training would."""
    scores = []
    rows: list[list[Cell]] = []
    for ablation in ABLATIONS:
        counts = mined if ablation.mined else Counter()
        gold, found = trainer.validation(counts, ablation.hidden).all_species()
        threshold = best_threshold(gold, found)
        scores.append(metrics.ids(gold, cut_at(found, threshold)))
        gain = change(scores[0], scores[-1]) if rows else ""
        rows.append([ablation.name, f"{threshold:.2f}", *measures(scores[-1]), gain])
    columns = ["Linker", "Threshold", *MEASURES, "Change in F1"]
    note = f"IDs per document in {len(scores[0].counts)} training documents."
    return [Table("Ablation", columns, rows, note)]
