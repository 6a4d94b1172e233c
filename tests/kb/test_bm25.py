import math
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.kb.bm25 import Bm25Index

NAMES = ["insulin receptor", "insulin", "kinase kinase 1", "actin 1", "myosin 1 1 b", "opsin 1", ""]


def by_the_formula(documents, query):
    mean = sum(map(len, documents)) / len(documents)
    holding = Counter(term for document in documents for term in set(document))
    scores = {}
    for number, document in enumerate(documents):
        for term in set(query) & set(document):
            idf = math.log((len(documents) - holding[term] + 0.5) / (holding[term] + 0.5))
            count = document.count(term)
            weight = count * 3 / (count + 2 * (0.25 + 0.75 * len(document) / mean))
            scores[number] = scores.get(number, 0) + idf * weight
    return scores


def check(index, documents, query, limit):
    expected = by_the_formula(documents, query)
    found = index.search(query, limit)
    top = sorted(expected.values(), reverse=True)[:limit]
    assert [score for _, score in found] == pytest.approx(top, abs=1e-9)
    assert dict(found) == pytest.approx({number: expected[number] for number, _ in found}, abs=1e-9)
    assert found == index.search(query, len(documents))[:limit]


def test_scores_worked_out_on_paper():
    # N = 7 and the mean length is 2, so a term weighs 3f / (f + 0.5 + 0.75 * length).
    index = Bm25Index.build(name.split() for name in NAMES)
    assert index.search(["insulin", "receptor"], 5) == [
        (0, pytest.approx(0.788457 + 1.466337)),  # ln(5.5 / 2.5) + ln(6.5 / 1.5)
        (1, pytest.approx(0.788457 * 3 / 2.25)),
    ]
    assert index.search(["kinase"], 5) == [(2, pytest.approx(1.466337 * 6 / 4.75))]
    # A term in most documents counts against them: ln(3.5 / 4.5).
    assert index.search(["1"], 1) == [(2, pytest.approx(-0.2513144 * 3 / 3.75))]


def test_the_earlier_document_wins_a_tie():
    index = Bm25Index.build([["x"], ["b", "a"], ["y"], ["a", "c"], ["z"], ["a", "d"], ["w"]])
    assert [number for number, _ in index.search(["a"], 2)] == [1, 3]


@pytest.mark.parametrize("documents", [[], [[]], [["a"]]])
def test_nothing_to_find(documents, tmp_path):
    Bm25Index.build(documents).save(tmp_path)
    index = Bm25Index.open(tmp_path)
    assert index.search(["b"], 3) == index.search([], 3) == index.search(["a"], 0) == []


words = st.lists(st.sampled_from("abcdeβ"), max_size=6)


@given(st.lists(words, min_size=1, max_size=25), words, st.integers(1, 8))
def test_agrees_with_the_formula(documents, query, limit):
    check(Bm25Index.build(documents), documents, query, limit)


def test_pruning_loses_nothing_in_a_stored_index_with_common_terms(tmp_path):
    rng = random.Random(0)
    terms, weights = [str(n) for n in range(200)], [1 / (n + 1) for n in range(200)]
    documents = [rng.choices(terms, weights, k=rng.randint(1, 7)) for _ in range(4000)]
    Bm25Index.build(documents).save(tmp_path)
    index = Bm25Index.open(tmp_path)
    for _ in range(40):
        check(index, documents, rng.choices(terms, weights, k=rng.randint(1, 5)), 10)
