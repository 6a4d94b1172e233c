from dataclasses import astuple
from itertools import combinations_with_replacement

import marisa_trie
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from genelink.document import Span
from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.features import PASSAGE_LENGTH, Featurizer
from genelink.recognize.neural.symbols import add_unseen_symbols
from genelink.recognize.neural.table_names import FIRST, INSIDE, LAST, WHOLE
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

PIECES = ["TP53", "IL‑6", "TNF-α", " ", ". ", "\n\n", "\u3000", "\x1c", "\ud800", "_", " (AR) "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=4)).map("".join)


@pytest.fixture(scope="module")
def featurizer(shipped_table):
    return Featurizer(marisa_trie.Trie(["binds", "BRCA", "1", "brca1"]), shipped_table)


@pytest.fixture(scope="module")
def passages(featurizer):
    return lambda text: [passage for _, passage in featurizer.passages([ParsedText(text)])]


def tokens(text, passage):
    return [text[start:end] for start, end in zip(passage.starts, passage.ends, strict=True)]


@given(TEXTS)
@example("a" * 5000)
@example("😀 İ ﬁ ² \x00 e\u0301\u200b\x85x")
def test_tokens_are_the_visible_characters_in_order(passages, text):
    found = [token for passage in passages(text) for token in tokens(text, passage)]
    assert "".join(found) == "".join(text.split())
    assert all(found)


def test_tokens_split_at_letters_digits_and_greek(passages):
    text = "😀 TGFβ1-induced"
    assert tokens(text, *passages(text)) == ["😀", "TGF", "β", "1", "-", "induced"]


def test_white_space_makes_no_passage(passages):
    assert passages("") == passages(" \n\n\t" * 2000) == []


def test_a_long_text_is_cut_between_sentences(passages):
    text = "The kinase binds its partner in the nucleus. " * 200
    found = passages(text)
    assert len(found) > 2
    for passage in found:
        assert passage.ends[-1] - passage.starts[0] <= PASSAGE_LENGTH
        assert {tokens(text, passage)[at] for at in (0, *passage.sentence_starts)} == {"The"}


def test_each_use_of_a_short_form_points_to_its_long_form_and_to_its_first_use(passages):
    text = "Cells make amphiregulin (AR). Then AR acts."
    [passage] = passages(text)
    words = tokens(text, passage)
    first, second = (at for at, word in enumerate(words) if word == "AR")
    assert words[passage.definition[second]] == "amphiregulin"
    assert passage.first_use[second] == first


def test_official_symbols_without_a_vector_are_offered_as_tentative(passages, shipped_table):
    text = "BRCA1 binds ZNF804A, SLC39A8, zNF804a and QQXZ77."
    spans = [known := Span(text.index("SLC"), text.index(", z"))]
    add_unseen_symbols([text], Batch(passages(text)), [spans], shipped_table)
    span, *others = spans
    assert others == [known]
    assert (text[span.start : span.end], span.tentative) == ("ZNF804A", True)


SENTENCES = st.lists(
    st.sampled_from(["tumor", "necrosis factor", "alpha", "IL-6", "(TNF)", "the", ".", "TNF", ""])
).map(" ".join)


@given(st.lists(SENTENCES | TEXTS, max_size=4))
def test_a_text_has_the_features_that_it_has_alone(featurizer, passages, texts):
    def listed(passage):
        return [array.tolist() for array in astuple(passage)]

    together = featurizer.passages(list(map(ParsedText, texts)))
    assert [(owner, listed(passage)) for owner, passage in together] == [
        (owner, listed(passage)) for owner, text in enumerate(texts) for passage in passages(text)
    ]


@given(st.lists(st.sampled_from("tumor necrosis factor alpha receptor 1 TNF cell zzq".split())))
def test_tokens_are_flagged_by_every_table_name_that_they_lie_in(passages, shipped_table, words):
    words = ["kinase", *words[:30]]
    expected = np.zeros((len(words), LAST + 1), np.uint8)
    for first, last in combinations_with_replacement(range(len(words)), 2):
        kinds = shipped_table.flags(name_key("".join(words[first : last + 1])))
        expected[first, WHOLE if first == last else FIRST] |= kinds
        expected[last, WHOLE if first == last else LAST] |= kinds
        expected[first + 1 : last, INSIDE] |= kinds
    [passage] = passages(" ".join(words))
    assert passage.flags[:, : LAST + 1].tolist() == expected.tolist()
