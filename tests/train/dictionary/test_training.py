from functools import partial

import pytest

pytest.importorskip("pycrfsuite")

import pycrfsuite

from genelink.cache import TextCache
from genelink.document import Document, Mention
from genelink.recognize.dictionary import Dictionary, DictionaryRecognizer
from genelink.recognize.dictionary.features import word_attributes
from genelink.recognize.dictionary.sentence import read_sentences
from genelink.recognize.neural.crf import BEGIN, END, OUTSIDE, SINGLE
from genelink.text.parsed import ParsedText
from genelink.text.tokens import WORD
from genelink.train import credits
from genelink.train.dictionary import crf, train_dictionary
from genelink.train.dictionary.builder import DictionaryBuilder, Supervision
from genelink.train.dictionary.classes import learn_classes
from genelink.train.dictionary.listings import Listings
from genelink.train.dictionary.stream import unlabelled_stream
from genelink.train.reproduce.dictionary import reproduce


@pytest.fixture(scope="module")
def builder(toy, tmp_path_factory):
    stream = unlabelled_stream(toy.data, tmp_path_factory.mktemp("work"))
    return DictionaryBuilder(Supervision(toy.documents, Listings(toy.table), 0), stream)


def sentence_of(text):
    (sentence,) = read_sentences(ParsedText(text))
    return sentence


def test_fcg_tells_unseen_names_apart_where_spelling_cannot(toy, builder):
    def accuracy(fcg_share):
        names = builder.excerpt([Document(" ".join(toy.genes + toy.others))], fcg_share)
        right = [(names.margin(n) > 0) == (n in toy.genes) for n in toy.genes + toy.others]
        return sum(right) / len(right)

    assert accuracy(fcg_share=1) > 0.95
    assert accuracy(fcg_share=0) < 0.75


def test_an_excerpt_matches_as_the_whole_dictionary_does(toy, builder):
    documents = [*toy.documents[:40], Document("A Quill homolog of the moth gene.")]
    whole, excerpt = builder.build().entries, builder.excerpt(documents).entries
    assert len(excerpt) < len(whole)
    for words in (WORD.findall(document.text) for document in documents):
        assert excerpt.matches(words) == whole.matches(words)
    assert [match[:2] for match in whole.matches(words) if match.listed] == [(1, 5)]


def test_a_word_that_two_names_share_goes_to_the_first():
    document = Document("Qz kinase and C1-C2", mentions=[Mention(0, 9, ""), Mention(14, 16, "")])
    document.mentions.append(Mention(17, 19, ""))
    assert crf.tags(sentence_of(document.text), document) == [BEGIN, END, OUTSIDE, SINGLE]


def test_the_exported_crf_gives_the_probabilities_of_crfsuite(toy, builder, tmp_path):
    classes = learn_classes(toy.data, builder.supervision.sentences, 0)
    windows = TextCache(partial(word_attributes, classes=classes), 1000)
    trainer, model = pycrfsuite.Trainer(verbose=False), str(tmp_path / "model")
    long_name = Document("The big Qz kinase gene", mentions=[Mention(4, 17, "")])
    for document in [*toy.documents, long_name]:
        sentence = sentence_of(document.text)
        tags = crf.tags(sentence, document)
        trainer.append(crf.attributes(sentence, windows), [str(tag) for tag in tags])
    trainer.train(model)
    tagger = pycrfsuite.Tagger()
    tagger.open(model)

    sentences = [
        sentence_of(text) for text in ("Mutant QQQ kinase was shut.", "Mutant XZ binds DNA.")
    ]
    for sentence, ours in zip(
        sentences, crf.export(model, classes).beliefs(sentences), strict=True
    ):
        tagger.set(crf.attributes(sentence, windows))
        theirs = [1 - tagger.marginal(str(OUTSIDE), at) for at in range(len(sentence.words))]
        # CRFsuite leaves a little probability to tag sequences that spell no spans.
        assert ours.in_name == pytest.approx(theirs, abs=0.05)
        assert max(theirs) > 0.3


def test_a_trained_part_opens_and_finds_new_names(toy, tmp_path):
    train_dictionary(toy.data, toy.table, toy.data, tmp_path / "work", tmp_path / "out", 0)
    gene, other = toy.genes[0], toy.others[0]
    text = f"Mutant {gene} binds DNA. We read {other} often. Mutant WWWWW binds DNA."
    (spans,) = DictionaryRecognizer(tmp_path / "out").recognize([ParsedText(text)])
    assert [text[span.start : span.end] for span in spans if not span.tentative] == [gene, "WWWWW"]
    dictionary = Dictionary(tmp_path / "out")
    assert dictionary.margin(gene) > dictionary.margin(other)
    assert dictionary.manifest.sources == credits.sources(toy.data, "bc2gm", "text")


def test_the_reproduction_scores_each_method_and_each_amount_of_text(toy, tmp_path):
    methods, amounts = reproduce(toy.data, tmp_path, toy.table, toy.data, 0)
    f_scores = {row[0]: row[3] for row in methods.rows}
    assert f_scores["Dictionary, FCG SVM"] > 95 > f_scores["Dictionary, lexical SVM"]
    assert f_scores["Dictionary and CRF, weighed (shipped)"] > 95
    coverage = [row[2] for row in amounts.rows]
    assert coverage == sorted(coverage)
    assert coverage[0] < coverage[-1] == 100
