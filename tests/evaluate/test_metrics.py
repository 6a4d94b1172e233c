import numpy as np
import pytest

from genelink import Document, Gene, Mention
from genelink.evaluate import metrics


def document(*labels, **extras):
    """Each label is (start, end, gene IDs), with None for a family's IDs."""
    mentions = [
        Mention(start, end, "", "FamilyName")
        if ids is None
        else Mention(start, end, "", genes=[Gene(id, "", 0, 1.0) for id in ids])
        for start, end, ids in labels
    ]
    return Document("", mentions=mentions, extras=extras)


def counts(score):
    return score.tp, score.fp, score.fn


def test_each_metric_counts_its_own_unit():
    gold = [document((0, 4, [1, 2]), (5, 9, [1]))]
    found = [document((0, 4, [1, 3]), (5, 8, [1]), (10, 12, []))]
    assert counts(metrics.spans(gold, found)) == (1, 2, 1)
    assert counts(metrics.spans_and_ids(gold, found)) == (1, 2, 2)
    assert counts(metrics.ids(gold, found)) == (1, 1, 1)
    assert counts(metrics.ids(gold, found, lexicon={1, 2})) == (1, 0, 1)


def test_found_families_count_only_where_the_gold_has_none():
    found = [document((0, 4, None))]
    assert counts(metrics.spans([document((0, 4, [1]))], found)) == (1, 0, 0)
    assert counts(metrics.spans([document((0, 4, [1]), (5, 9, None))], found)) == (0, 0, 1)


def test_an_alternative_stands_for_every_gold_span_that_it_overlaps():
    gold = [document((0, 4, []), (5, 9, []), (20, 24, []), alternatives=[(0, 9), (30, 34)])]
    found = [document((0, 9, []), (30, 34, []), (21, 24, []))]
    assert counts(metrics.spans_with_alternatives(gold, found)) == (2, 1, 1)


def test_averaging_leaves_out_documents_without_gold_genes():
    gold = [document((0, 1, [1])), document((0, 1, [1, 2, 3, 4])), document()]
    score = metrics.ids_averaged(gold, [document((0, 1, [1]))] * 3)
    assert (score.precision, score.recall) == (1, 0.625)


@pytest.mark.parametrize("documents", [[], [document()]])
def test_nothing_scores_zero(documents):
    for score in (metrics.ids(documents, documents), metrics.ids_averaged(documents, documents)):
        assert (score.f1, score.intervals().f1) == (0, (0, 0))


def test_the_bootstrap_is_seeded_and_matches_the_binomial_interval():
    score = metrics.Score(np.array([(1, 0, 0), (0, 0, 1)] * 200))
    assert score.intervals() == score.intervals() != score.intervals(seed=1)
    assert score.intervals().recall == pytest.approx((0.451, 0.549), abs=0.008)
