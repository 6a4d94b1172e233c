import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.text.abbreviations import find_abbreviations


def pairs(text):
    return [(text[slice(*a.short)], text[slice(*a.long)]) for a in find_abbreviations(text)]


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We found the estrogen receptor (ER) there.", "ER", "estrogen receptor"),
        ("Cells make amphiregulin (AR).", "AR", "amphiregulin"),
        (
            "Loss of PTEN (phosphatase and tensin homolog).",
            "PTEN",
            "phosphatase and tensin homolog",
        ),
        ("Serum tumour necrosis factor α (TNF-α; n = 3).", "TNF-α", "tumour necrosis factor α"),
        ("It binds receptor 2 for galanin (GR2).", "GR2", "receptor 2 for galanin"),
        ("An activin antagonist (AA) was given.", "AA", "activin antagonist"),
        ("High nitric\noxide synthase [NOS] levels.", "NOS", "nitric\noxide synthase"),
    ],
)
def test_definitions(text, short, long):
    assert pairs(text) == [(short, long)]


@pytest.mark.parametrize(
    "text", ["It fell (p < 0.05).", "In two tissues (liver).", "(AB) alone", "Ends here. So (EHS)"]
)
def test_other_parentheses_define_nothing(text):
    assert pairs(text) == []


@given(st.text(alphabet="abABİ1 ()[].,-\n", max_size=60))
def test_forms_lie_apart_within_the_text(text):
    for short, long, parenthesis in find_abbreviations(text):
        first, second = sorted((short, long))
        assert 0 <= first[0] < first[1] <= parenthesis[0] < second[0] < second[1] < parenthesis[1]


def test_a_short_form_may_end_in_a_capital_sigma():
    assert len(find_abbreviations("the summary relative risks (RRΣ) were")) == 1


def test_a_long_form_never_begins_inside_a_word_that_is_too_long_to_look_back_over():
    for length in range(120, 150):
        assert find_abbreviations("the phospho" + "y" * length + " protein (HP) is") == []
