"""From the network's tag scores to spans."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genelink.document import MentionType, Span
from genelink.recognize import Guideline
from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.crf import OUTSIDE, Chains, tag_count

GENE, FAMILY = range(2)
TAGS: dict[Guideline, slice] = {
    "ncbi": slice(0, tag_count(2)),
    "bc2gm": slice(tag_count(2), tag_count(2) + tag_count(1)),
}
"""Each guideline's columns of the network's output. `bc2gm` knows no families."""

_FLOOR = 0.02
_LEAST_SCORE = {"ncbi": 0.25, "bc2gm": 0.5}
_FIRM_SCORE = 0.5
_DIGITS = 4  # Rounding hides the last bits, in which the sums may depend on the batch.


def decode(
    batch: Batch, scores: NDArray[Any], transitions: NDArray[Any], guideline: Guideline
) -> list[list[Span]]:
    """Each passage's likeliest spans that don't overlap."""
    spans: list[list[Span]] = [[] for _ in batch.passages]
    starts = batch.tokens.sentence_starts

    def chains(tags: slice) -> Chains:
        return Chains(scores[:, tags], transitions[tags, tags], starts)

    typed = chains(TAGS["ncbi"])
    chosen = typed if guideline == "ncbi" else chains(TAGS[guideline])
    kept = _without_overlaps(chosen, _LEAST_SCORE[guideline])
    if not kept:
        return spans
    firsts, lasts, span_scores = map(np.array, zip(*kept, strict=True))
    by_type = typed.marginals[lasts, 1:].reshape(len(kept), 2, -1).sum(2)
    columns = (
        span_scores,
        batch.offsets.searchsorted(firsts, side="right") - 1,
        batch.tokens.starts[firsts],
        batch.tokens.ends[lasts],
        (by_type[:, FAMILY] / np.maximum(by_type.sum(1), 1e-12)).round(_DIGITS),
    )
    for score, lane, start, end, family_share in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        kind: MentionType = "FamilyName" if family_share > 0.5 else "Gene"
        spans[lane].append(Span(start, end, kind, score, score < _FIRM_SCORE, family_share))
    return spans


def _without_overlaps(chains: Chains, least_score: float) -> list[tuple[int, int, float]]:
    """The first token, last token and score of the likeliest spans, in order."""
    in_name = (1 - chains.marginals[:, OUTSIDE]).round(_DIGITS).data
    chances: dict[tuple[int, int], float] = defaultdict(float)
    for first, last, _, probability in chains.spans(_FLOOR):
        chances[first, last] += probability
    taken = bytearray(len(in_name))
    kept = []
    for first, last in sorted(chances, key=chances.__getitem__, reverse=True):
        if taken.find(1, first, last + 1) >= 0:
            continue
        # Doubt about a name's boundary is no doubt that there is a name.
        score = max(in_name[first : last + 1])
        if score >= least_score:
            taken[first : last + 1] = b"\1" * (last + 1 - first)
            if chances[first, last] >= score / 4:
                kept.append((first, last, score))
    return sorted(kept)
