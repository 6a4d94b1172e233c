"""In these texts, braces mark names."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.recognize.ensemble.abbreviations import find_and_resolve
from genelink.recognize.ensemble.dictionary import Dictionary
from genelink.recognize.ensemble.refinement import Refiner
from genelink.recognize.ensemble.sentence import Name, tokenize
from genelink.text.abbreviations import find_abbreviations

REFINER = Refiner(
    positive_trailers=frozenset({"mutant"}),
    negative_trailers=frozenset({"expression"}),
    generic_adjectives=frozenset({"new", "novel"}),
    common_words=frozenset({"protein", "kinase"}),
)


def parse(marked):
    text = re.sub("[{}]", "", marked)
    sentence = tokenize(text, 0, len(text), find_abbreviations(text))
    edges = [brace.start() - n for n, brace in enumerate(re.finditer("[{}]", marked))]
    starts, ends = zip(*sentence.offsets, strict=True)
    pairs = zip(edges[::2], edges[1::2], strict=True)
    return text, sentence, [Name(starts.index(a), ends.index(b) + 1) for a, b in pairs]


def spelled(text, sentence, names):
    return [text[sentence.offsets[a][0] : sentence.offsets[b - 1][1]] for a, b, _ in names]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("a {p53} mutant grew", ["p53 mutant"]),
        ("{p53 expression} rose", ["p53"]),
        ("a {novel Ras protein}", ["Ras protein"]),
        ("the {UL3}.5 gene", ["UL3.5"]),
        ("{BOB}.{1 protein} binds", ["BOB.1 protein"]),
        ("E. {coli RNase H} cuts", ["E. coli RNase H"]),
        ("{E. coli RNase H} cuts", ["E. coli RNase H"]),
        ("all had {p53}. 6 did not", ["p53"]),
        ("all had {p53. 6} did not", ["p53"]),
        ("{Fos or Jun}, {by Myc}", ["Fos", "Jun", "Myc"]),
        ("{Fos, Jun} and {1,4-lactone oxidase}", ["Fos", "Jun", "1,4-lactone oxidase"]),
        ("{activator of transcription}", ["activator of transcription"]),
        ("Ca2+{/calmodulin} and {Fos/Jun/}", ["calmodulin", "Fos/Jun"]),
        ("{(IgG)} and {(IgG) receptor}", ["IgG", "(IgG) receptor"]),
        ("{RelA (p65}) binds", ["RelA (p65)"]),
        ("({CBP)/p300} binds", ["CBP", "p300"]),
        ("{lipoprotein}(a) and {p53} (a)", ["lipoprotein(a)", "p53"]),
        ("{growth factor} ({GF})-beta1 acts", ["growth factor (GF)-beta1"]),
        ("{growth hormone (GH)} acts", ["growth hormone", "GH"]),
        ("a {protein kinase} and {protein kinase C}", ["protein kinase C"]),
        ("{5} and {beta} and {II} and {T} and {T4}", ["T4"]),
    ],
)
def test_name_refinement(marked, expected):
    text, sentence, names = parse(marked)
    assert spelled(text, sentence, REFINER.refine(sentence, names)) == expected


@pytest.mark.parametrize(
    ("text", "tagged", "expected"),
    [
        ("the growth hormone (GH) acts", ["growth hormone"], ["growth hormone", "GH"]),
        ("the GH (growth hormone) acts", ["growth hormone"], ["GH", "growth hormone"]),
        ("the growth hormone (GH) acts", ["hormone"], ["growth hormone", "GH"]),
        ("pig growth hormone (GH) acts", ["pig growth hormone"], ["pig growth hormone", "GH"]),
        ("a growth hormone (GH) gene", ["growth hormone gene"], ["growth hormone (GH) gene"]),
        ("a GH (growth hormone) gene", ["growth hormone gene"], ["GH (growth hormone) gene"]),
        ("growth hormone (GH; Myc)", ["growth hormone", "Myc"], ["growth hormone", "GH", "Myc"]),
        ("the heart rate (HR) and Myc", ["Myc"], ["Myc"]),
    ],
)
def test_a_short_form_takes_its_long_forms_class(text, tagged, expected):
    assert resolved(text, tagged, 0.7) == expected


def test_only_a_unanimous_short_form_stands_without_its_long_form():
    assert resolved("the growth hormone (GH) acts", ["GH"], 0.7) == []
    assert resolved("the growth hormone (GH) acts", ["GH"], 0.9) == ["growth hormone", "GH"]


def resolved(text, tagged, score):
    def find(sentences):
        matches = Dictionary(tagged).matches
        return [[Name(start, end, score) for start, end, _ in matches(s)] for s in sentences]

    _, sentence, _ = parse(text)
    return spelled(text, sentence, find_and_resolve(find, [sentence])[0])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("serum insulin rose", ["insulin"]),
        ("the insulin {receptor} binds", ["insulin receptor"]),
        ("the insulin receptor", ["insulin receptor"]),
        ("{human insulin} receptor", ["human insulin"]),
    ],
)
def test_the_dictionary_adds_and_completes_names_but_cuts_none(marked, expected):
    text, sentence, names = parse(marked)
    corrected = Dictionary(["insulin", "insulin receptor"]).correct(sentence.words, names)
    assert spelled(text, sentence, corrected) == expected


PIECES = [*"( ) . , / - 5 a E or p53 GH -beta mutant".split(), " ", " ", " growth hormone (GH) "]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.randoms())
def test_names_stay_in_order_and_apart_whatever_is_tagged(pieces, random):
    def find(sentences):
        cuts = [[i for i in range(len(s) + 1) if random.random() < 0.5] for s in sentences]
        return [[*map(Name, each[::2], each[1::2])] for each in cuts]

    text = "".join(pieces)
    sentence = tokenize(text, 0, len(text), find_abbreviations(text))
    (names,) = find_and_resolve(find, [sentence])
    for result in names, REFINER.refine(sentence, names):
        edges = [0, *(edge for name in result for edge in name[:2]), len(sentence.words)]
        assert edges == sorted(edges)
        assert all(name.start < name.end for name in result)
