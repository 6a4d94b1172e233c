import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.text.keys import bag_key, name_key
from genelink.text.tokens import TOKEN, WORD


@pytest.mark.parametrize("name", ["TNF-α", "TNFalpha", "tnf alpha", "TNF‑Α", "ＴＮＦ–α"])
def test_spellings_of_one_name_share_a_key(name):
    assert name_key(name) == "tnfalpha"


def test_sharp_s_is_read_as_beta():
    assert name_key("TGF-ß1") == name_key("TGF-β1") == "tgfbeta1"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("type 2 receptor for angiotensin II", "angiotensin II receptor type 2"),
        ("collagens type IV", "collagen 4"),
        ("TGFbeta1", "TGF-b 1"),
    ],
)
def test_bags_ignore_order_numerals_and_plurals(one, other):
    assert bag_key(one) == bag_key(other)


def test_bags_keep_what_tells_genes_apart():
    assert len({bag_key(name) for name in ("IL-6", "IL-6 receptor", "IL-16")}) == 3


@given(st.text())
def test_tokens_of_words_tile_the_visible_characters(text):
    tokens = [token for word in WORD.findall(text) for token in TOKEN.findall(word)]
    assert "".join(tokens) == "".join(text.split())


def test_a_symbol_is_a_word_of_its_own_in_unspaced_scripts():
    assert WORD.findall("抑制KRAS基因") == ["抑", "制", "KRAS", "基", "因"]


def test_a_dash_binds_numbers_but_not_words():
    assert WORD.findall("IL-6-induced NF-κB") == ["IL-6", "-", "induced", "NF-κB"]
