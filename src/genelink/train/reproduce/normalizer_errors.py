"""The causes of the 2012 linker's errors, in the classes of the paper's Tables 7 and 8."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum

from genelink.evaluate import metrics
from genelink.link.cosine import CosineLinker, Decision
from genelink.train.cosine.tuning import Task


class Miss(Enum):
    NOT_IDENTIFIED = "Mentions not identified"
    LEXICON = "Lexicon deficiencies"
    DISAMBIGUATION = "Incorrect disambiguation"
    FILTERED = "Erroneously filtered"


class Extra(Enum):
    SPURIOUS = "Spurious gene names"
    SEARCH = "Noise caused by searching"
    DISAMBIGUATION = "Incorrect disambiguation"


def count_errors(linker: CosineLinker, task: Task, quoted: Task) -> Counter[Miss | Extra]:
    """`quoted` is the same task with the gold names as its spans."""
    counts: Counter[Miss | Extra] = Counter()
    for number, gold in enumerate(task.gold):
        decisions, on_gold_names = (
            [d for of_span in linker.decide(t.texts[number], t.spans[number]) for d in of_span]
            for t in (task, quoted)
        )
        expected = metrics.id_set(gold)
        kept = {d.options[0].gene_id: d for d in decisions if d.rejected_by is None}
        counts.update(miss_cause(g, decisions, on_gold_names) for g in expected - kept.keys())
        counts.update(
            extra_cause(kept[gene], expected)
            for gene in kept.keys() - expected
            if gene in task.lexicon
        )
    return counts


def miss_cause(gene: int, decisions: Sequence[Decision], on_gold_names: Sequence[Decision]) -> Miss:
    """By how far the gene got. The lexicon is at fault if even its gold name doesn't map to it."""
    if any(decision.options[0].gene_id == gene for decision in decisions):
        return Miss.FILTERED
    if any(gene in _candidates(decision) for decision in decisions):
        return Miss.DISAMBIGUATION
    if any(gene in _candidates(decision) for decision in on_gold_names):
        return Miss.NOT_IDENTIFIED
    return Miss.LEXICON


def extra_cause(decision: Decision, expected: set[int]) -> Extra:
    if expected & _candidates(decision):
        return Extra.DISAMBIGUATION
    return Extra.SEARCH if decision.match.kind == "approximate" else Extra.SPURIOUS


def _candidates(decision: Decision) -> set[int]:
    return {option.gene_id for option in decision.options}
