import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.manifest import BUNDLE
from genelink.recognize.ensemble import EnsembleRecognizer
from genelink.text.parsed import ParsedText

TEXTS = [
    "Mutations in BRCA1 impair its binding to RAD51. The patients were followed for two years.",
    "Serum levels of vascular endothelial growth factor (VEGF) rose with body mass index (BMI).",
    "🙂 TNF‐α and IL-1β induce NF-κB in these cells.",
    "",
    " \n\n ",
]


@pytest.fixture(scope="module")
def recognize():
    recognizer = EnsembleRecognizer(BUNDLE / "ensemble")
    return lambda texts: recognizer.recognize([ParsedText(text) for text in texts])


def test_the_shipped_ensemble_finds_names_at_their_offsets(recognize):
    found = zip(TEXTS, recognize(TEXTS), strict=True)
    assert [[text[span.start : span.end] for span in spans] for text, spans in found] == [
        ["BRCA1", "RAD51"],
        ["vascular endothelial growth factor", "VEGF"],
        ["TNF‐α", "IL-1β", "NF-κB"],
        [],
        [],
    ]


@pytest.mark.parametrize("text", ["p53", "Loss of p53", "Amplification of MYC"])
def test_a_name_is_found_at_the_end_of_a_text_with_no_full_stop(recognize, text):
    bare, stopped = recognize([text, f"{text}."])
    assert bare == stopped
    assert bare[-1].end == len(text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \n  "])
def test_the_lines_of_a_list_are_not_joined(recognize, line_end):
    symbols = ["TP53", "BRCA1", "EGFR", "MYC"]
    text = line_end.join(symbols)
    assert [text[span.start : span.end] for span in recognize([text])[0]] == symbols


def test_a_name_may_wrap_over_a_line(recognize):
    text = "Serum levels of vascular endothelial\ngrowth factor rose."
    (spans,) = recognize([text])
    assert [text[span.start : span.end] for span in spans] == [text[16:-6]]


def test_an_answer_does_not_depend_on_its_batch(recognize):
    assert recognize(TEXTS) == [recognize([text])[0] for text in TEXTS]


def test_a_long_text_is_tagged_to_its_end(recognize):
    text = f"{TEXTS[0]} " * 600
    (spans,) = recognize([text])
    assert [text[span.start : span.end] for span in spans] == ["BRCA1", "RAD51"] * 600


@given(st.lists(st.text(max_size=4) | st.sampled_from([" p53 ", "(", ")", "-", " kinase", ". "])))
def test_spans_are_sound_on_any_text(recognize, pieces):
    text = "".join(pieces)
    (spans,) = recognize([text])
    edges = [0, *(edge for span in spans for edge in span[:2]), len(text)]
    assert edges == sorted(edges)
    assert all(span.start < span.end and 0 <= span.score <= 1 for span in spans)
