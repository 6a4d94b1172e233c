import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.link.learned.cues import CueScanner
from genelink.link.learned.species_words import OTHER_TAXON, CueKind
from genelink.link.learned.text_terms import band
from genelink.text.parsed import ParsedText

HUMAN, MOUSE, RAT = 9606, 10090, 10116


@pytest.fixture(scope="module")
def scanner(loader):
    return CueScanner(loader.table, frozenset())


@pytest.fixture(scope="module")
def scan(scanner):
    return lambda text: scanner.scan([ParsedText(text)])[0]


@pytest.mark.parametrize(
    ("text", "name", "taxon", "kind"),
    [
        ("in Rattus norvegicus, too", "Rattus norvegicus", RAT, CueKind.NAME),
        ("in Danio\nrerio", "Danio\nrerio", 7955, CueKind.NAME),
        ("in S. pombe", "S. pombe", 4896, CueKind.NAME),
        ("in fission yeast", "fission yeast", 4896, CueKind.NAME),
        ("in a guinea pig", "guinea pig", OTHER_TAXON, CueKind.NAME),
        ("of the Wistar strain", "Wistar", RAT, CueKind.NAME),
        ("in (ten) women", "women", HUMAN, CueKind.PERSON),
        ("in HeLa cells", "HeLa", HUMAN, CueKind.CELL_LINE),
        ("with fetal bovine serum", "bovine", 9913, CueKind.REAGENT),
        ("a yeast two-hybrid screen", "yeast", 4932, CueKind.REAGENT),
        ("grown in nude mice", "mice", MOUSE, CueKind.HOST),
        ("in Apoe-/- mice", "mice", MOUSE, CueKind.MUTANT),
    ],
)
def test_a_cue_has_a_place_a_taxon_and_a_role(scan, text, name, taxon, kind):
    [cue] = scan(text).cues
    assert text[cue.start : cue.end].rstrip(",") == name
    assert (cue.taxon, cue.kind) == (taxon, kind)


@pytest.mark.parametrize("text", ["", "the rate rose", "RAT and PIG are acronyms"])
def test_other_words_are_no_cues(scan, text):
    assert scan(text).cues == []


def test_species_words_are_hidden_from_the_topics(scan):
    assert list(scan("liver of rats").topics) == list(scan("liver of mice").topics) != []


def test_bands_are_among_the_terms(scan):
    assert band("17p13.1") == "17p13"
    assert "17p13" in scan("It maps to 17p13.3.").terms


def test_every_cue_of_a_text_that_is_full_of_them_is_found(scan):
    assert [cue.start for cue in scan("mouse " * 12_000).cues] == list(range(0, 72_000, 6))


WORDS = st.sampled_from("Mus musculus E. coli human fission yeast HeLa cells ( \ud800".split())


@given(st.lists(WORDS | st.sampled_from(" \n\t") | st.text(max_size=3)), st.sampled_from(["", " "]))
def test_cues_lie_within_the_text_in_order(scan, pieces, separator):
    text = separator.join(pieces)
    edges = [0, *(edge for cue in scan(text).cues for edge in cue[:2]), len(text)]
    assert edges == sorted(edges)


@given(st.lists(st.lists(WORDS | st.sampled_from(["nude", "serum"]), max_size=4).map(" ".join)))
def test_a_text_takes_no_cue_from_its_neighbours(scanner, scan, texts):
    for text, found in zip(texts, scanner.scan(list(map(ParsedText, texts))), strict=True):
        cues, topics, terms = scan(text)
        assert (found.cues, list(found.topics), found.terms) == (cues, list(topics), terms)
