"""From the network's tag scores to spans."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genelink.document import Span
from genelink.recognize import Guideline
from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.crf import OUTSIDE, Chains, Ints, tag_count
from genelink.recognize.neural.features import keep_sentences

GENE, FAMILY = range(2)
TAGS: dict[Guideline, slice] = {
    "ncbi": slice(0, tag_count(2)),
    "bc2gm": slice(tag_count(2), tag_count(2) + tag_count(1)),
}
"""Each guideline's columns of the network's output. `bc2gm` knows no families."""

_FLOOR = 0.02
_LEAST_SCORE = {"ncbi": 0.25, "bc2gm": 0.5}
_FIRM_SCORE = 0.5
_HOPELESS_LEAD = 3.5


def _hopeful_sentences(scores: NDArray[Any], starts: Ints) -> tuple[Ints, Ints]:
    """The tokens and new starts of the sentences in which `outside` doesn't lead everywhere."""
    close = np.ascontiguousarray(scores[:, 1:].T).max(0) > scores[:, 0] - _HOPELESS_LEAD
    return keep_sentences(np.logical_or.reduceat(close, starts), starts, len(scores))


def decode(
    batch: Batch, scores: NDArray[Any], transitions: NDArray[Any], guideline: Guideline
) -> list[list[Span]]:
    """Each passage's likeliest spans that don't overlap."""
    spans: list[list[Span]] = [[] for _ in batch.passages]
    rows, sentence_starts = _hopeful_sentences(scores[:, TAGS[guideline]], batch.sentence_starts)
    if not len(rows):
        return spans

    def chains(tags: slice) -> Chains:
        return Chains(scores[rows, tags], transitions[tags, tags], sentence_starts)

    typed = chains(TAGS["ncbi"])
    chosen = typed if guideline == "ncbi" else chains(TAGS[guideline])
    by_type = typed.marginals[:, 1:].reshape(len(rows), 2, -1).sum(2)
    # Rounding hides the last bits, in which the sums may depend on the batch.
    family_shares = (by_type[:, FAMILY] / by_type.sum(1).clip(1e-12)).round(4)
    in_name = (1 - chosen.marginals[:, OUTSIDE]).round(4).tolist()
    chances: dict[tuple[int, int], float] = defaultdict(float)
    for first, last, _, probability in chosen.spans(_FLOOR):
        chances[first, last] += probability

    taken = bytearray(batch.size)
    kept = []
    for first, last in sorted(chances, key=chances.__getitem__, reverse=True):
        # Doubt about a name's boundary is no doubt that there is a name.
        score = max(in_name[first : last + 1])
        if score >= _LEAST_SCORE[guideline] and not any(taken[first : last + 1]):
            taken[first : last + 1] = b"\1" * (last + 1 - first)
            leftover = chances[first, last] < score / 4
            kept.append((first, last, round(chances[first, last], 4) if leftover else score))
    kept.sort()

    lanes = batch.offsets.searchsorted(rows[[first for first, _, _ in kept]], side="right") - 1
    starts = np.concatenate([passage.starts for passage in batch.passages])[rows]
    ends = np.concatenate([passage.ends for passage in batch.passages])[rows]
    for lane, (first, last, score) in zip(lanes.tolist(), kept, strict=True):
        if score >= _LEAST_SCORE[guideline]:
            family_share = family_shares.item(last)
            spans[lane].append(
                Span(
                    int(starts[first]),
                    int(ends[last]),
                    "FamilyName" if family_share > 0.5 else "Gene",
                    score,
                    score < _FIRM_SCORE,
                    family_share,
                )
            )
    return spans
