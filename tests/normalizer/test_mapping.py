import math

import pytest

from genelink.errors import InputError
from genelink.link.cosine import Departure, ListedLexicon
from genelink.link.cosine.lexicon import SynonymIndex
from genelink.link.cosine.terms import BIOLOGICAL, index_terms


def test_names_split_at_punctuation_and_digits_without_stop_words():
    assert len(BIOLOGICAL) == 27
    assert index_terms("a PRNP gene") == ["prnp"]
    assert index_terms("the human IL-12p40 receptor") == ["il", "12", "p", "40"]
    assert index_terms("cyclin A") == ["cyclin", "a"]


@pytest.mark.parametrize(
    "name", ["NF-Kappa B", "NF Kappa B", "NF kappa B", "NF kappaB", "NFkappaB", "NF-κB"]
)
def test_exact_matching_ignores_case_spaces_and_hyphens(make_linker, symbols, name):
    assert symbols(make_linker(min_bm25=None), f"{{{name}}}") == ["NFKB1"]


def test_both_sides_of_a_slash_are_matched(make_linker, symbols):
    assert symbols(make_linker(min_bm25=None), "{Lef/tcf}") == ["LEF1", "HNF4A"]


@pytest.mark.parametrize(
    ("name", "symbol"),
    [
        ("the human homologue of mouse Ly9", "LY9"),
        ("a PRNP gene", "PRNP"),
        ("outer mitochondrial membrane translocase (34D)", "TOMM34"),
    ],
)
def test_the_papers_approximate_matches(make_linker, symbols, name, symbol):
    assert symbols(make_linker(), f"{{{name}}}") == [symbol]
    assert symbols(make_linker(min_bm25=None), f"{{{name}}}") == []


def test_bm25_equals_a_value_worked_out_by_hand(table, make_linker, symbols):
    names = {1: ["red kinase"], 2: ["blue kinase kinase 2"], 3: ["green"], 4: ["amber"], 5: ["jet"]}
    lexicon = ListedLexicon(table, names)
    # Five synonyms, of 1.8 words on average; k1 = 2 and b = 0.75.
    damping = 2 * (0.25 + 0.75 * 4 / 1.8)
    expected = math.log(4.5 / 1.5) * 3 / (1 + damping) + math.log(3.5 / 2.5) * 6 / (2 + damping)
    assert lexicon.search("kinase of blue") == ([(2, names[2][0])], pytest.approx(expected))
    for shift, found in ((-0.01, names[2]), (0.01, [])):
        linker = make_linker(lexicon=lexicon, min_bm25=expected + shift)
        assert symbols(linker, "{kinase of blue}") == found


def test_synonyms_that_tie_are_all_candidates_in_a_stored_index_too(table, tmp_path):
    names = {1: ["red kinase"], 2: ["kinase, red"], 3: ["red ligase"], 4: ["a1", "b2", "c3", "d4"]}
    index = ListedLexicon(table, names).index
    index.save(tmp_path)
    assert SynonymIndex.open(tmp_path).best(["red"]) == index.best(["red"])
    assert index.best(["red"])[0] == [1, 2, 3]
    assert index.best(["unheard"]) == ([], 0)


@pytest.mark.parametrize(
    ("departure", "text", "without", "with_it"),
    [
        (Departure.TRIMMING, "{hPRNP}", [], ["PRNP"]),
        (Departure.SPECIES, "{rat prion protein}", ["PRNP"], []),
        (Departure.ENUMERATIONS, "{Smad1/3}", ["SMAD1"], ["SMAD1", "SMAD3"]),
        (Departure.ABBREVIATIONS, "A prion protein (PrPr) folds. {PrPr} spreads.", [], ["PRNP"]),
        (Departure.SAME_WORDS, "{outer mitochondrial translocase 70}", ["TOMM34"], []),
    ],
)
def test_each_departure_can_be_switched(make_linker, symbols, departure, text, without, with_it):
    assert symbols(make_linker(), text) == without
    assert symbols(make_linker(departures=frozenset({departure})), text) == with_it


def test_a_lexicon_file_is_read_as_people_save_it(table, tmp_path):
    path = tmp_path / "lexicon.list"
    path.write_bytes(b"\xef\xbb\xbf7\tAbc-1\t\r\n\r\n7\tXyz\r\n")
    lexicon = ListedLexicon.read(table, path)
    assert lexicon.names(7) == ["Abc-1", "Xyz"]
    assert lexicon.exact("ABC 1") == [(7, "Abc-1")]
    path.write_text("7\tAbc-1\nXyz\t8\n")
    with pytest.raises(InputError, match="line 2"):
        ListedLexicon.read(table, path)


@pytest.mark.parametrize(
    ("name", "found"),
    [("the scrapie-associated gene PRNP", ["PRNP"]), ("a PRNP gene", ["PRNP"]), ("PRNP(A)", [])],
)
def test_trimming_keeps_the_part_that_names_the_gene(make_linker, symbols, name, found):
    linker = make_linker(min_bm25=None, departures=frozenset({Departure.TRIMMING}))
    assert symbols(linker, f"{{{name}}}") == found
