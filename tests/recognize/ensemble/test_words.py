import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.recognize.ensemble.observations import Vocabulary
from genelink.recognize.ensemble.orthography import (
    ORTHOGRAPHIC_CLASSES,
    orthographic_class,
    segment_classes,
)
from genelink.recognize.ensemble.sentence import tokenize
from genelink.text.abbreviations import find_abbreviations

TABLE_1 = {
    "Comma": [","],
    "Dot": ["."],
    "Parenthesis": ["(", ")", "[", "]"],
    "RomanDigit": ["II", "I"],
    "GreekLetter": ["Beta"],
    "StopWord": ["in", "at"],
    "ATCGsequence": ["ACAG"],
    "OneDigit": ["5"],
    "AllDigits": ["60"],
    "DigitCommaDigit": ["1,25"],
    "DigitDotDigit": ["0.5"],
    "OneCap": ["T"],
    "AllCaps": ["CSF"],
    "CapLowAlpha": ["All"],
    "CapMixAlpha": ["IgM"],
    "LowMixAlpha": ["kDa"],
    "AlphaDigitAlpha": ["H2A"],
    "AlphaDigit": ["T4"],
    "DigitAlphaDigit": ["6C2"],
    "DigitAlpha": ["19D"],
    "Others": ["binds", "%"],
}


def test_the_classes_are_table_1s_in_its_order():
    assert tuple(TABLE_1) == ORTHOGRAPHIC_CLASSES
    for name, examples in TABLE_1.items():
        assert {orthographic_class(word) for word in examples} == {name}


def test_each_dashed_segment_has_a_class_of_its_own():
    assert orthographic_class("TCF-Beta") == "CapMixAlpha"
    assert segment_classes("TCF-Beta") == ["AllCaps", "GreekLetter"]
    assert segment_classes("TCF") == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("UL3.5 (E. coli), C/EBP", "UL3 . 5 ( E . coli ) , C / EBP"),
        ("5'-flanking Ca2+-bound IL-1- and 40%", "5'-flanking Ca2+-bound IL-1- and 40%"),
        ("(TGF)-beta1; 'p53'", "( TGF ) -beta1 ; ' p53 '"),
        ("TNF‐α and NF-κB—both", "TNF-alpha and NF-kappaB - both"),
        ("Sjo\u0308gren’s ﬁbrin\u00a0kin\u00adase\u200b", "Sjogren's fibrin kinase"),
    ],
)
def test_text_is_cut_and_spelled_as_in_the_corpus(text, words):
    assert tokenize(text, 0, len(text), ()).words == words.split()


@given(st.text())
def test_words_are_never_empty_and_keep_every_letter(text):
    sentence = tokenize(text, 0, len(text), ())
    assert all(sentence.words)
    covered = "".join(text[start:end] for start, end in sentence.offsets)
    assert [*filter(str.isalnum, covered)] == [*filter(str.isalnum, text)]


def test_abbreviations_are_counted_in_words():
    text = "So it is. A growth hormone (GH) test"
    sentence = tokenize(text, 10, len(text), find_abbreviations(text))
    assert sentence.abbreviations == [((4, 5), (1, 3), (3, 6))]


def test_a_window_stops_at_its_sentences_edge():
    observations = Vocabulary({"a": (1, 0), "b": (0, 1)}).observe([["a", "b"], [], ["b"]])
    a, b, _ = codes = observations.columns["word"]
    assert observations.shifted(codes, 1, -1).tolist() == [b, -1, -1]
    assert observations.shifted(codes, -1, -1).tolist() == [-1, a, -1]
