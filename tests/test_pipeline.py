"""The Python API, with the shipped bundle."""

import gc
from concurrent.futures import ThreadPoolExecutor
from itertools import count, pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import genelink
from genelink import Document, InputError, UsageError
from genelink.loading import LINKERS, RECOGNIZERS, Loader
from genelink.pipeline import MAX_TEXT_LENGTH
from genelink.text import spellings

CLEAR = "Mutations of the BRCA1 gene were found in patients with breast cancer."
PIECES = [
    CLEAR,
    "Mice lacking Trp53 made more IL‑6.",
    "Cells secrete amphiregulin (AR), and AR acts locally.",
    "Smad1/3/5",
    "in rats",
    "Erk and p38",
    "\n\n",
    "\ud800",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=6), max_size=6).map(
    " ".join
)


@pytest.fixture(scope="module")
def loader():
    return Loader()


@pytest.fixture(scope="module")
def pipeline():
    return genelink.load()


def gene_ids(document):
    return {gene.id for mention in document.mentions for gene in mention.genes}


@pytest.mark.parametrize(("recognizer", "linker"), list(product(RECOGNIZERS, LINKERS)))
def test_each_recognizer_works_with_each_linker(loader, recognizer, linker):
    pipeline = loader.pipeline(recognizer=recognizer, linker=linker, species="human")
    documents = pipeline.pipe(["", CLEAR, "\ud800 😀\x00"])
    assert list(map(gene_ids, documents)) == [set(), {672}, set()]


@given(text=TEXTS, guideline=st.sampled_from(["ncbi", "bc2gm"]))
def test_mentions_of_any_text_are_its_own_characters_in_order(loader, text, guideline):
    document = loader.pipeline(guideline=guideline).annotate(text)
    assert document.text == text
    assert all(text[m.start : m.end] == m.text == m.text.strip() != "" for m in document.mentions)
    assert all(one.end <= other.start for one, other in pairwise(document.mentions))


@settings(max_examples=30)
@given(st.lists(TEXTS, min_size=2, max_size=6))
def test_an_answer_depends_on_neither_its_neighbours_nor_earlier_texts(loader, pipeline, texts):
    alone = [loader.pipeline().annotate(text) for text in reversed(texts)]
    assert list(pipeline.pipe(texts)) == alone[::-1]


def test_threads_get_the_same_answers_while_the_table_of_spellings_is_replaced(
    pipeline, monkeypatch
):
    texts = [f"{piece} Sample x{number}q was kept." for number in range(8) for piece in PIECES]
    expected = list(pipeline.pipe(texts))
    monkeypatch.setattr(spellings, "MAX_SPELLINGS", 40)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pipeline.annotate, texts)) == expected


def test_a_document_keeps_its_fields_and_is_left_unchanged(pipeline):
    given = Document(CLEAR, "17", title_end=9, extras={"year": 2020})
    document = pipeline.annotate(given)
    assert (document.id, document.title_end, document.extras) == ("17", 9, {"year": 2020})
    assert (gene_ids(document), given.mentions) == ({672}, [])


def test_pipe_is_lazy(pipeline):
    assert next(pipeline.pipe(Document("", str(number)) for number in count())).id == "0"


def test_the_texts_before_a_bad_one_get_their_answers(pipeline):
    documents = pipeline.pipe([CLEAR, None])
    assert gene_ids(next(documents)) == {672}
    with pytest.raises(UsageError, match="not NoneType"):
        next(documents)
    assert gc.isenabled()


def test_what_is_no_text_is_refused(pipeline):
    with pytest.raises(UsageError, match="annotate"):
        pipeline.pipe(CLEAR)
    with pytest.raises(UsageError, match="not bytes"):
        pipeline.annotate(CLEAR.encode())
    with pytest.raises(InputError, match="limit"):
        pipeline.annotate("a" * (MAX_TEXT_LENGTH + 1))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"species": "unicorn"}, "unicorn"),
        ({"species": []}, "No species"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"threshold": "0.5"}, "from 0 to 1"),
        ({"guideline": "other"}, "ncbi, bc2gm"),
        ({"recognizer": "other"}, "neural"),
        ({"linker": "other"}, "learned"),
    ],
)
def test_a_bad_option_is_named(loader, options, message):
    with pytest.raises(UsageError, match=message):
        loader.pipeline(**options)


@pytest.mark.parametrize("species", ["mouse", "Mus musculus", 10090, ["10090"]])
def test_a_species_may_be_given_by_name_or_id(loader, species):
    assert loader.pipeline(species=species).link("BRCA1")[0].id == 12189


def test_explain_gives_each_mention_its_candidates(pipeline):
    document = pipeline.annotate(f"{CLEAR} TP53 was mutated too.")
    assert [candidates[0].id for candidates in pipeline.explain(document)] == [672, 7157]
