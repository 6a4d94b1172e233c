import marisa_trie
import numpy as np
import pytest

from genelink.kb.store import GeneTable
from genelink.manifest import BUNDLE
from genelink.recognize.neural import NeuralRecognizer
from genelink.recognize.neural.features import Featurizer
from genelink.text.parsed import ParsedText

SENTENCE = "Mutations of the BRCA1 gene were found in ten of the patients. "


@pytest.fixture(scope="module", params=["ncbi", "bc2gm"])
def recognize(request, shipped_table):
    recognizer = NeuralRecognizer(BUNDLE / "neural", shipped_table, request.param)
    return lambda *texts: recognizer.recognize([ParsedText(text) for text in texts])


def test_texts_without_names_keep_their_places(recognize):
    found = recognize("", SENTENCE, " \n", "The weather was fine.")
    assert [len(spans) for spans in found] == [0, 1, 0, 0]
    assert recognize() == []


def test_every_passage_of_a_long_text_is_read_at_its_own_offsets(recognize):
    text = SENTENCE * 150
    [spans] = recognize(text)
    assert [span.start // len(SENTENCE) for span in spans] == list(range(150))
    assert all("BRCA1" in text[span.start : span.end] for span in spans)


def test_many_texts_get_the_spans_and_scores_that_each_gets_alone(recognize):
    texts = [SENTENCE, "Insulin activates Akt.", "No change."]
    assert recognize(*texts * 110) == [recognize(text)[0] for text in texts] * 110


def test_skipping_plain_sentences_keeps_the_offsets_of_the_others():
    table = GeneTable()
    folder = BUNDLE / "neural"
    words = marisa_trie.Trie().load(str(folder / "vocabulary.marisa"))
    featurizer = Featurizer(words, table, np.load(folder / "plain_words.npy"))
    plain = "The results were then compared between the groups. "
    text = f"{plain * 2}Loss of the leptin receptor was common. {plain * 2}"
    [(_, passage)] = featurizer.passages([ParsedText(text)])
    assert text[passage.starts[0] : passage.ends[-1]] == "Loss of the leptin receptor was common."
    assert featurizer.passages([ParsedText(plain * 5)]) == []
