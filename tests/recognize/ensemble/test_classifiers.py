from itertools import product
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genelink.recognize.ensemble.arrays import KeyIndex
from genelink.recognize.ensemble.dhmm import BEGINNING, END, INSIDE, OUTSIDE, WHOLE
from genelink.recognize.ensemble.features import ABSENT, SvmFeatures
from genelink.recognize.ensemble.observations import Vocabulary
from genelink.recognize.ensemble.svm import expand
from genelink.recognize.ensemble.viterbi import viterbi
from genelink.recognize.ensemble.voting import UNANIMOUS, Voters

seeds = st.integers(0, 2**16)


@given(st.lists(st.integers(0, 5), max_size=4), seeds)
def test_viterbi_agrees_with_brute_force(lengths, seed):
    random, edge, width = np.random.default_rng(seed), 6, 3
    states = random.integers(edge, size=(sum(lengths), width))
    scores = random.normal(size=states.shape)
    transitions = random.normal(size=(edge + 1,) * 3)
    chosen = viterbi(states, scores, np.array(lengths, int), transitions)

    def total(words, choices):
        path = [edge, edge, *states[words, choices], edge]
        steps = zip(path, path[1:], path[2:], strict=False)
        return scores[words, choices].sum() + sum(transitions[step] for step in steps)

    for words in np.split(np.arange(len(states)), np.cumsum(lengths, dtype=int)):
        if len(words):
            paths = product(range(width), repeat=len(words))
            best = max(total(words, list(choices)) for choices in paths)
            assert np.isclose(total(words, chosen[words]), best)


@given(st.lists(st.sets(st.integers(0, 11)), min_size=1, max_size=6), seeds)
def test_the_expansion_matches_the_polynomial_kernel(rows, seed):
    values = np.random.default_rng(seed).uniform(0.2, 1, 12).astype(np.float32)
    windows = np.array([[d if d in row else ABSENT for d in range(12)] for row in rows])
    vectors = np.where(windows == ABSENT, 0, values)
    expanded = np.zeros((len(rows), 13 * 13))
    for pairs in expand(windows, values):
        expanded[pairs.rows[:, None], pairs.keys] = pairs.values
    np.testing.assert_allclose(expanded @ expanded.T, (vectors @ vectors.T + 1) ** 2, rtol=1e-5)


@given(st.lists(st.integers(0, 2**40), unique=True), st.lists(st.integers(-(2**40), 2**40)))
def test_the_key_index_agrees_with_a_dict(keys, others):
    positions = {key: position for position, key in enumerate(keys)}
    found = KeyIndex(np.array(keys, np.int64)).find(np.array(keys + others, np.int64))
    assert found.tolist() == [positions.get(key, -1) for key in keys + others]


def test_all_five_features_stand_at_each_place_in_the_window():
    names = "word=kinase orthography=AllCaps segment=GreekLetter pos=NN suffix=ase TW1".split()
    values = dict.fromkeys(names, 1.0) | {"TW2=activation": 0.7}
    features = SvmFeatures(values, ["DT", "NN"], ["disease"], ["heavy chain"])
    words = "TCF TCF-Beta disease kinase heavy chain activation TCF".split()
    observations = Vocabulary({}).observe([words]).with_pos(np.array([0, 0, 1, 0, 0, 0, 0, 0]))
    (window,) = features.windows(observations, np.array([3]))
    found = {
        (d // len(values) - 3, [*values][d % len(values)]): features.dimension_values[d]
        for d in window[window != ABSENT]
    }
    assert found == {
        (-3, "orthography=AllCaps"): 1,
        (-2, "segment=GreekLetter"): 1,
        (-1, "pos=NN"): 1,
        (0, "word=kinase"): 1,
        (0, "suffix=ase"): 1,
        (2, "TW1"): 1,
        (3, "TW2=activation"): np.float32(0.7),
    }


def vote(first, second, margins):
    def tagger(tags):
        return SimpleNamespace(tag=lambda _: np.array(tags))

    svm = SimpleNamespace(margins=lambda _, targets: np.array(margins)[targets])
    pos = tagger([0] * len(first))
    voters = Voters(Vocabulary({}), pos, pos, svm, tagger(first), tagger(second))
    return voters.find([["word"] * len(first)])[0]


def test_two_votes_of_three_make_a_name():
    for first, second, margin in product((OUTSIDE, WHOLE), (OUTSIDE, WHOLE), (-0.01, 0.01)):
        votes = (first == WHOLE) + (second == WHOLE) + (margin > 0)
        unanimous = [name.score > UNANIMOUS for name in vote([first], [second], [margin])]
        assert unanimous == {2: [False], 3: [True]}.get(votes, [])


def test_touching_names_part_only_where_both_dhmms_part_them():
    two, one = [WHOLE, BEGINNING, END], [BEGINNING, INSIDE, END]
    assert [name[:2] for name in vote(two, two, [1, 1, 1])] == [(0, 1), (1, 3)]
    assert [name[:2] for name in vote(two, one, [1, 1, 1])] == [(0, 3)]
