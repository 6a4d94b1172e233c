from hypothesis import given
from hypothesis import strategies as st

from genelink.text.sentences import MAX_SENTENCE_LENGTH, split_sentences


def sentences(text):
    return [text[start:end].strip() for start, end in split_sentences(text)]


def test_a_sentence_may_open_with_a_lower_case_symbol():
    assert sentences("Levels rose. p53 fell. mTOR did not.") == [
        "Levels rose.",
        "p53 fell.",
        "mTOR did not.",
    ]


def test_abbreviations_and_wrapped_lines_end_no_sentence():
    text = "In E. coli (Fig. S1), e.g. RecA binds\nDNA."
    assert sentences(text) == [text]


def test_an_empty_line_ends_a_heading():
    assert sentences("Results\r\n\r\nwe saw none") == ["Results", "we saw none"]


@given(st.text(alphabet="aB. \n,", max_size=40), st.integers(1, 200))
def test_sentences_tile_the_text_and_are_bounded(piece, copies):
    text = piece * copies
    ranges = split_sentences(text)
    assert "".join(text[start:end] for start, end in ranges) == text
    assert all(0 < end - start <= MAX_SENTENCE_LENGTH for start, end in ranges)


def test_a_blank_line_ends_a_sentence_even_after_an_abbreviation():
    assert split_sentences("See Fig.\n\nSox9 binds.") == [(0, 10), (10, 21)]
