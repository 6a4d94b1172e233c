import json
import lzma
from collections import Counter
from math import log

import numpy as np
import pytest

pytest.importorskip("sklearn")

from scipy import sparse

from genelink.document import Document, Mention
from genelink.recognize.dictionary.names import entry_key, split_terms
from genelink.train.dictionary.contexts import BINS, PATTERNS, SCORES, Contexts
from genelink.train.dictionary.couplings import count_couplings
from genelink.train.dictionary.examples import collect_examples, find_barriers, label
from genelink.train.dictionary.fcg import coupling_degrees
from genelink.train.dictionary.stream import Stream, unlabelled_stream


def terms_of(stream):
    return [stream.terms[number] for number in stream.ids if number]


def labelled(text, *names, alternatives=()):
    def span(name):
        return text.index(name), text.index(name) + len(name)

    mentions = [Mention(*span(name), name) for name in names]
    extras = {"alternatives": [span(name) for name in alternatives]}
    return label(Document(text, mentions=mentions, extras=extras))


def test_a_stream_holds_the_terms_and_samples_whole_texts():
    stream = Stream.encode(["IL-6-induced fever.", "Two", "Third one", "Fourth text"])
    assert terms_of(stream)[:5] == ["IL-6", "induced", "fever", ".", "Two"]
    assert terms_of(stream.sample(2)) == ["Two", "Fourth", "text"]
    assert stream.size == 9


def test_the_kept_stream_is_not_used_for_other_text(tmp_path):
    (tmp_path / "text").mkdir()
    for text in ("first text", "first text", "second"):
        record = json.dumps({"pmid": None, "text": text}).encode()
        (tmp_path / "text/paragraphs-0.jsonl.xz").write_bytes(lzma.compress(record))
        assert terms_of(unlabelled_stream(tmp_path, tmp_path / "work")) == text.split()
    assert len(list((tmp_path / "work").glob("*.npy"))) == 2


def test_examples_follow_the_labels_and_their_alternatives():
    sentences = [
        labelled("human Qz kinase of rats", "human Qz kinase", alternatives=["Qz kinase"]),
        labelled("Qz rose", "Qz"),
    ]
    examples = collect_examples(sentences, {"of"})
    assert {key for key, e in examples.items() if e.is_name} == {"humanqzkinase", "qzkinase", "Qz"}
    assert {"kinase", "humanqz", "rats", "qzrose", "of"} < examples.keys()


def test_counts_agree_with_a_plain_loop(toy):
    sentences = [label(document) for document in toy.documents]
    barriers = find_barriers(sentences)
    assert "the" in barriers
    assert "kinase" not in barriers
    contexts = Contexts(sentences, barriers, seed=0)
    texts = [document.text for document in toy.documents] * 2
    couplings = count_couplings(Stream.encode(texts), contexts, barriers)

    expected, uses = Counter(), Counter()
    for text in texts:
        terms = split_terms(text)
        lower = ["", "", *(term.lower() for term in terms), "", ""]
        for start in range(len(terms)):
            for stop in range(start + 1, len(terms) + 1):
                if barriers.isdisjoint(terms[start:stop]):
                    row = couplings.rows[entry_key(terms[start:stop])]
                    uses[row] += 1
                    sides = (lower[start + 1], lower[start]), tuple(lower[stop + 2 : stop + 4])
                    for side, near in enumerate(sides):
                        for column, pattern in enumerate(contexts.patterns[side], side * PATTERNS):
                            expected[row, column] += pattern in (near, near[:1])
    counts = couplings.counts.toarray()
    cells = map(tuple, np.argwhere(counts[:, : SCORES.start]).tolist())
    assert {cell: counts[cell] for cell in cells} == +expected
    by_score = counts[:, SCORES].reshape(-1, 3, BINS).sum(axis=2)
    assert by_score.tolist() == [[uses[row]] * 3 for row in range(len(counts))]


def test_coupling_degrees_match_values_worked_out_by_hand():
    degrees = coupling_degrees(sparse.csr_array([[3.0, 0.0], [4.0, 1.0]]), np.array([9, 4]))
    expected = [[log(4) / (log(10) * log(8)), 0], [1 / log(8), 1 / log(5)]]
    assert degrees.toarray() == pytest.approx(np.array(expected))
