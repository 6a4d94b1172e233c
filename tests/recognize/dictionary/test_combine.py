import numpy as np

from genelink.recognize.dictionary.combine import Signs, choose, propose
from genelink.recognize.dictionary.crf import Beliefs
from genelink.recognize.dictionary.entries import Match
from genelink.recognize.dictionary.lexical import LexicalSvm
from genelink.recognize.dictionary.weights import Weights

LEXICAL = LexicalSvm(Weights(["bias", "w=kinase"], np.array([-1.0, 1.5])))


def proposed(text, matches=(), spans=None, long_forms=None, cut=-0.2):
    words = text.split()
    beliefs = Beliefs(spans or {}, [0.5] * len(words))
    return dict(propose(words, matches, beliefs, long_forms or {}, LEXICAL, cut))


def test_the_dictionary_proposes_only_what_reaches_the_cut():
    matches = [Match(0, 0, 0.5), Match(2, 2, -0.5)]
    assert list(proposed("Abc and Xyz", matches)) == matches[:1]
    assert list(proposed("Abc and Xyz", matches, cut=-0.8)) == matches


def test_a_name_of_the_crf_alone_gets_the_lexical_margin():
    assert list(proposed("a Qz kinase", spans={(1, 2): 0.9})) == [Match(1, 2, 0.5)]


def test_a_name_closes_its_brackets_and_has_no_dash_at_an_edge():
    spans = dict.fromkeys([(0, 2), (0, 3), (0, 4), (1, 1), (4, 4)], 0.2)
    assert [match[:2] for match in proposed("Qz ( x ) -", spans=spans)] == [(0, 3)]


def test_a_short_form_takes_the_margin_of_its_long_form():
    (signs,) = proposed("QK", spans={(0, 0): 0.5}, long_forms={"QK": 0.75}).values()
    assert signs.long_form_margin == 0.75


def test_the_best_of_overlapping_proposals_is_chosen_and_poor_ones_are_not():
    proposals = proposed("a b c d", spans={(0, 1): 0.48, (1, 2): 0.52, (3, 3): 0.1})
    weights = [float(sign == "span_odds") for sign in Signs._fields]
    assert [match[:2] for match in choose(proposals.items(), weights)] == [(1, 2)]
