import random

import pytest

from genelink.document import Document, Mention
from genelink.kb.store import GeneTable

renaming = pytest.importorskip("genelink.train.neural.renaming")

TEXT = "TP53 binds MDM2 in α cells. Amphiregulin (AR), insulin and Wnt need TP53."


@pytest.fixture(scope="module")
def document():
    mentions, end = [], 0
    for name in ("TP53", "MDM2", "Amphiregulin", "AR", "insulin", "Wnt", "TP53"):
        start = TEXT.index(name, end)
        end = start + len(name)
        mentions.append(Mention(start, end, name, "FamilyName" if name == "Wnt" else "Gene"))
    return Document(TEXT, "1", mentions)


@pytest.fixture(scope="module")
def copies(document):
    renamer = renaming.Renamer(GeneTable(), set(), random.Random(0))
    return [renamer.rename(document) for _ in range(30)]


def between_mentions(document):
    edges = [0, *(edge for m in document.mentions for edge in (m.start, m.end)), None]
    return [document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def test_renaming_keeps_the_offsets_and_the_text_around_the_names(document, copies):
    for copy in copies:
        assert all(copy.text[m.start : m.end] == m.text for m in copy.mentions)
        assert between_mentions(copy) == between_mentions(document)


def test_symbols_are_renamed_throughout_and_other_names_stay(copies):
    names = [[mention.text for mention in copy.mentions] for copy in copies]
    assert len({first for first, *_ in names}) > 10
    for first, _, *kept, last in names:
        assert first == last
        assert kept == ["Amphiregulin", "AR", "insulin", "Wnt"]


def test_sentences_keep_their_mentions(document):
    sentences = list(renaming.sentences_of(document))
    assert [len(sentence.mentions) for sentence in sentences] == [2, 5]
    assert all(s.text[m.start : m.end] == m.text for s in sentences for m in s.mentions)
