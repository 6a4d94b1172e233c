from collections import Counter

import pytest

from genelink.document import Document, Gene, Mention, Span
from genelink.kb.store import GeneTable
from genelink.link.learned.usage import NO_GENE
from genelink.text.parsed import ParsedText
from genelink.train import corpora
from genelink.train.learned.cases import count_uses, make_cases


def labelled(pmid, *labels):
    mentions = [
        Mention(0, len(name), name, kind, [Gene(gene_id, "", 0, 1.0) for gene_id in ids])
        for name, kind, ids in labels
    ]
    return Document("", pmid, mentions)


def test_uses_are_counted_by_document_without_enumerations():
    documents = [
        labelled("1", ("p53", "Gene", [7157]), ("P53", "Gene", [7157]), ("Wnt", "FamilyName", [])),
        labelled("2", ("p53", "Gene", [7157, 22059]), ("BRCA1/2", "Gene", [672, 675])),
    ]
    assert count_uses(GeneTable(), documents) == Counter(
        {("p53", 7157): 2, ("p53", 22059): 1, ("wnt", NO_GENE): 1}
    )


class Teacher:
    def __init__(self, fold):
        self.fold = fold

    def recognize(self, texts):
        return [[Span(0, 4, score=self.fold)] for _ in texts]


def test_each_document_is_read_by_the_recognizer_that_never_saw_it():
    documents = [Document("TP53", str(pmid)) for pmid in range(30)]
    cases = make_cases("biored", documents, [Teacher(fold) for fold in range(corpora.FOLDS)])
    assert sorted(int(case.document.id) for case in cases) == list(range(30))
    assert all(case.spans[0].score == corpora.fold_of(case.document) for case in cases)


def test_the_topic_model_learns_the_words_that_go_with_each_species():
    topics = pytest.importorskip("genelink.train.learned.topics")
    scanner = topics.CueScanner(GeneTable(), frozenset())
    words = {9606: ("patients", "clinic"), 10090: ("mice", "littermate"), 10116: ("rats", "maze")}
    documents = [Document(" ".join(pair)) for pair in words.values() for _ in range(40)]
    model = topics.train_topic_model(scanner, documents, 0)
    for taxon, (_, word) in words.items():
        [scan] = scanner.scan([ParsedText(word)])
        assert model.taxa[model.scores([scan.topics]).argmax()] == taxon
