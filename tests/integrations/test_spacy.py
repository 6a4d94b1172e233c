import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

import genelink

TEXT = "😀 In Boston,  patients had EGFR+/TP53+ tumours with BRCA1/2 variants."
PIECES = ["TP53", "EGFR", "anti-", "+", "/", " ", "  ", "\n", "(", ")", "😀", "-dependent", "."]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("genelink")  # Nothing here imports the component: the entry point finds it.
    return nlp


@pytest.fixture(scope="module")
def library():
    return genelink.load()


def found(spans):
    return [(s.start_char, s.end_char, s.label_, [g["id"] for g in s._.genes]) for s in spans]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_spans_have_the_exact_offsets(nlp, library, text):
    doc, mentions = nlp(text), library.annotate(text).mentions
    expected = [(m.start, m.end, m.type, [gene.id for gene in m.genes]) for m in mentions]
    assert (doc.text, found(doc.spans["genelink"]), found(doc.ents)) == (text, expected, expected)


def test_a_split_token_keeps_the_work_of_earlier_components(nlp):
    words = ["Patients", "had", "EGFR+/TP53+", "tumours", "in", "Boston"]
    deps = ["nsubj", "ROOT", "amod", "dobj", "prep", "pobj"]
    doc = Doc(nlp.vocab, words, heads=[1, 1, 3, 1, 1, 4], deps=deps)
    doc.ents = [Span(doc, 2, 3, "ORG"), Span(doc, 5, 6, "GPE", kb_id="Q100")]
    doc.spans["places"] = [doc[4:6]]
    doc = nlp(doc)
    entities = [(entity.text, entity.kb_id_) for entity in doc.ents]
    assert entities == [("EGFR", "1956"), ("TP53", "7157"), ("Boston", "Q100")]
    assert doc.spans["places"][0].text == "in Boston"
    assert (doc[2].head.text, doc[-1].head.text, len(list(doc.sents))) == ("tumours", "in", 1)


def test_splitting_adds_no_sentences_to_an_unparsed_doc(nlp):
    doc = nlp.make_doc("Patients had EGFR+/TP53+ tumours. They relapsed.")
    doc = nlp(spacy.pipeline.Sentencizer()(doc))
    assert [sentence[0].text for sentence in doc.sents] == ["Patients", "They"]
    assert not doc.has_annotation("DEP")


def test_piped_docs_and_the_component_can_be_saved(nlp):
    docs = list(nlp.pipe([TEXT, ""]))
    saved = DocBin(docs=docs, store_user_data=True).to_bytes()
    first, _ = DocBin(store_user_data=True).from_bytes(saved).get_docs(nlp.vocab)
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("genelink")))
    assert found(first.spans["genelink"]) == found(copy(nlp.make_doc(TEXT)).ents) != []


def test_options_are_those_of_load():
    nlp = spacy.blank("en")
    nlp.add_pipe("genelink", config={"species": "mouse", "threshold": 0, "set_ents": False})
    doc = nlp("p53 is mutated.")
    assert (doc.spans["genelink"][0].kb_id_, doc.ents) == ("22059", ())
