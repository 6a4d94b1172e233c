from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genelink.recognize.neural.crf import Chains

NAMES = ["O", "S0", "B0", "I0", "E0", "S1", "B1", "I1", "E1"]


def is_valid(path):
    names = ["O", *(NAMES[tag] for tag in path), "O"]
    return all(
        (b[0] in "IE" and a[1] == b[1]) if a[0] in "BI" else b[0] not in "IE"
        for a, b in pairwise(names)
    )


def paths(scores, transitions):
    valid = [path for path in product(range(9), repeat=len(scores)) if is_valid(path)]
    weights = np.exp(
        [
            scores[range(len(path)), path].sum() + sum(transitions[a, b] for a, b in pairwise(path))
            for path in valid
        ]
    )
    return zip(valid, weights / weights.sum(), strict=True)


@settings(max_examples=15)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=3), st.integers(0, 1000))
def test_chains_agree_with_listing_every_path(lengths, seed):
    random = np.random.default_rng(seed)
    scores, transitions = random.normal(size=(sum(lengths), 9)), random.normal(size=(9, 9))
    starts = np.cumsum([0, *lengths[:-1]])
    marginals, moves, spans = np.zeros_like(scores), np.zeros((9, 9)), Counter()
    for start, length in zip(starts.tolist(), lengths, strict=True):
        for path, chance in paths(scores[start : start + length], transitions):
            marginals[range(start, start + length), path] += chance
            for a, b in pairwise(path):
                moves[a, b] += chance
            for token, name in enumerate((NAMES[tag] for tag in path), start):
                if name[0] in "SB":
                    first = token
                if name[0] in "SE":
                    spans[first, token, int(name[1])] += chance

    chains = Chains(scores, transitions, starts)
    assert chains.marginals == pytest.approx(marginals)
    assert chains.transition_counts() == pytest.approx(moves)
    found = {(first, last, kind): chance for first, last, kind, chance in chains.spans(0.02)}
    assert found == pytest.approx(
        {span: chance for span, chance in spans.items() if chance >= 0.02}
    )


def test_scores_that_demand_an_impossible_path_still_give_probabilities():
    scores = np.zeros((30, 9))
    scores[:, NAMES.index("B0")] = 1000
    marginals = Chains(scores, np.zeros((9, 9)), np.array([0])).marginals
    assert marginals.sum(1) == pytest.approx(1)
