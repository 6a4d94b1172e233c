import math
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from genelink.manifest import BUNDLE
from genelink.recognize.dictionary import DictionaryRecognizer, margin_to_score, score_to_margin
from genelink.text.parsed import ParsedText

TEXT = (
    "Tumour necrosis factor alpha (TNF-α) induced IL-6 in the cells of most patients. "
    "Loss of the Qzrk7 kinase gene did not change BRCA1 levels in the split samples."
)


@pytest.fixture(scope="module")
def recognizer():
    return DictionaryRecognizer(BUNDLE / "dictionary")


def spans_of(recognizer, *texts):
    return recognizer.recognize([ParsedText(text) for text in texts])


@given(st.floats(-5, 5))
def test_a_score_maps_back_to_its_margin(margin):
    assert 0 < margin_to_score(margin) < margin_to_score(margin + 0.01) < 1
    assert score_to_margin(margin_to_score(margin)) == pytest.approx(margin, abs=1e-9)


def test_the_extreme_scores_keep_everything_or_nothing():
    assert (score_to_margin(0), score_to_margin(1)) == (-math.inf, math.inf)


def test_known_and_unknown_names_are_found(recognizer):
    (spans,) = spans_of(recognizer, TEXT)
    firm = [TEXT[span.start : span.end] for span in spans if not span.tentative]
    assert {"Tumour necrosis factor alpha", "TNF-α", "IL-6", "BRCA1"} < set(firm)
    assert len(firm) == 5
    assert firm[3].startswith("Qzrk7")


def test_a_score_is_the_margin_of_the_name(recognizer):
    for span in spans_of(recognizer, TEXT)[0]:
        margin = recognizer.dictionary.margin(TEXT[span.start : span.end])
        assert span.score == pytest.approx(margin_to_score(margin))


def test_an_ordinary_word_is_tentative_only_if_a_gene_bears_it(recognizer):
    (spans,) = spans_of(recognizer, TEXT)
    tentative = {TEXT[span.start : span.end] for span in spans if span.tentative}
    assert "split" in tentative
    assert not tentative & {"cells", "patients", "samples"}


@pytest.mark.parametrize("name", ["", "-", "was", "of the", "most patients", "room temperature"])
def test_what_is_no_name_is_below_the_linking_cut(recognizer, name):
    assert recognizer.dictionary.margin(name) < -0.8


@pytest.mark.parametrize("name", ["p53", "TNF-α", "insulin receptor", "Qzrk7 kinase"])
def test_names_are_above_the_tagging_cut(recognizer, name):
    assert recognizer.dictionary.margin(name) > -0.2


@given(st.lists(st.text(max_size=12) | st.sampled_from(TEXT.split()), max_size=20).map(" ".join))
@example("\ud800 p53\0 IL\u200b-6 ① ² ﬁbrin 基因 (\x1f) x (x)")
@example("p53 " * 3000)
@example("A" * 5000)
def test_any_text_gives_ordered_spans_whatever_its_batch(recognizer, text):
    (alone,) = spans_of(recognizer, text)
    assert all(0 <= s.start < s.end <= len(text) and 0 <= s.score <= 1 for s in alone)
    assert all(earlier.end <= later.start for earlier, later in pairwise(alone))
    assert spans_of(recognizer, TEXT, text, "", TEXT)[1] == alone
    assert math.isfinite(recognizer.dictionary.margin(text))


def test_a_text_of_several_batches_is_read_like_its_parts(recognizer):
    short, long = spans_of(recognizer, f"{TEXT} ", f"{TEXT} " * 300)
    shifts = range(0, 300 * (len(TEXT) + 1), len(TEXT) + 1)
    assert long == [s._replace(start=s.start + n, end=s.end + n) for n in shifts for s in short]
