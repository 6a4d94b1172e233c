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
