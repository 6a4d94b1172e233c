from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("sklearn")

from sklearn.svm import SVC

from genelink.errors import InputError
from genelink.manifest import read_manifest
from genelink.recognize.ensemble import EnsembleRecognizer, storage
from genelink.recognize.ensemble.features import ABSENT
from genelink.text.parsed import ParsedText
from genelink.train.ensemble import backoff, dhmm, lexicons, pos, svm, train_ensemble
from genelink.train.ensemble.corpus import TaggedSentence, read_genetag, read_genia
from genelink.train.ensemble.features import select_features
from genelink.train.ensemble.scoring import ErrorKind, count_errors, score
from genelink.train.reproduce.ensemble import reproduce


def sentence(text, *names, alternatives=()):
    words = text.split()
    return TaggedSentence(words, ["NN"] * len(words), names, alternatives)


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


def test_a_trained_ensemble_is_stored_and_finds_unseen_names(made_up_data, tmp_path):
    for name in "first", "second":
        train_ensemble(made_up_data, tmp_path / name, seed=1)
    first, second = (
        read_manifest(tmp_path / name, storage.PART, storage.FORMAT_VERSION)
        for name in ("first", "second")
    )
    assert first == second
    assert [source.name for source in first.sources] == ["GENETAG, BioCreative I task 1A"]
    text = "We cloned WNZ7 kinase from liver. The disease was seen in 30 patients."
    (spans,) = EnsembleRecognizer(tmp_path / "first").recognize([ParsedText(text)])
    assert [text[span.start : span.end] for span in spans] == ["WNZ7 kinase"]


def test_reproduce_fills_every_table(made_up_data, tmp_path):
    class Genes(list):
        def names(self, row):
            return [SimpleNamespace(name=name) for name in self[row]]

    tables = reproduce(made_up_data, Genes([["WNZ7", "walk"]]), seed=0)
    assert [len(table.rows) for table in tables] == [4, 8, 5, 5, 3, 5]
    assert all(len(row) == len(table.columns) for table in tables for row in table.rows)
    assert all(row[3] > 90 for row in tables[0].rows)


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(InputError, match="TAGGED_GENE_CORPUS"):
        train_ensemble(tmp_path, tmp_path / "out", seed=0)


def test_one_chain_backs_off_as_worked_out_by_hand():
    _, observations = dhmm.observe_training([sentence("a b")] * 2 + [sentence("a c")])
    tags = np.array([0, 1, 0, 1, 1, 1])
    trainer = backoff.OutputTrainer(observations, tags, 2, backoff.Design(["word word+1"], 2))
    prior = np.array([2 + 1, 4 + 1]) / 8
    after_a = ([2, 1] + 2 * prior) / 5
    after_a_b = ([2, 0] + 2 * after_a) / 4
    estimates = softmax(trainer.model().scores(observations))
    np.testing.assert_allclose(estimates[0], after_a_b, atol=0.02)
    # `a c` was seen once, which is too seldom.
    np.testing.assert_allclose(estimates[4], after_a, atol=0.02)
    np.testing.assert_allclose(
        softmax(trainer.held_out_scores())[4], ([2, 0] + 2 * prior) / 4, 1e-5
    )


def test_held_out_scores_know_nothing_of_their_own_sentence():
    _, observations = dhmm.observe_training([sentence("x x x"), sentence("y z")])
    design = backoff.Design(["word"], 1)
    trainer = backoff.OutputTrainer(observations, np.array([1, 1, 1, 0, 0]), 2, design)
    np.testing.assert_allclose(softmax(trainer.held_out_scores()), [[3 / 7, 4 / 7]] * 5, 1e-5)


def test_a_pos_tag_unseen_in_training_is_no_obstacle():
    corpus = [sentence("the Ras binds", (1, 2))] * 20
    vocabulary, observations = dhmm.observe_training(corpus)
    tags = dhmm.name_tags(corpus)
    tagger = dhmm.train_name_tagger(observations.with_pos(np.zeros_like(tags)), tags)
    unseen = vocabulary.observe([corpus[0].words]).with_pos(np.array([7, 0, 7]))
    assert tagger.tag(unseen).tolist() == tags[:3].tolist()


def test_the_explicit_svm_agrees_with_a_kernel_svm(monkeypatch):
    monkeypatch.setattr(svm, "COST", 1)
    vectors = np.random.default_rng(0).random((300, 8)) < 0.5
    inside = vectors[:, 0] ^ vectors[:, 1]
    windows, values = np.where(vectors, np.arange(8), ABSENT), np.ones(8, np.float32)
    margins = svm.fit_pairs(windows, values, inside, seed=0).margins(windows, values)
    kernel = SVC(C=svm.COST, kernel="poly", degree=2, gamma=1, coef0=1).fit(vectors, inside)
    assert np.array_equal(margins > 0, inside)
    assert np.corrcoef(margins, kernel.decision_function(vectors))[0, 1] > 0.98


def test_refinement_keeps_nnp_for_heads_and_symbols_alone():
    name = TaggedSentence("the short H2 chain".split(), ["DT", *["NEWGENE"] * 3], ((1, 4),))
    plain = TaggedSentence("the short old chain".split(), ["DT", "JJ", "JJ", "NN"])
    sentences = [name, *[plain] * 20]
    _, observations = dhmm.observe_training(sentences)
    tags = pos.unrefined_tags(sentences)
    tagger = dhmm.train_pos_tagger(observations, tags)
    refined = pos.refined_tags(observations, tags, dhmm.name_tags(sentences), tagger)
    assert tags[:4] == ["DT", "NNP", "NNP", "NNP"]
    assert refined == ["DT", "JJ", "NNP", "NNP", *tags[4:]]


def test_the_dictionaries_drop_short_and_ambiguous_names():
    corpus = [
        sentence("Ras and renin", (0, 1), (2, 3)),
        sentence("the hairy gene", (1, 2)),
        sentence("a hairy leg and a hairy large arm"),
    ]
    assert lexicons.closed_dictionary(corpus).entries == {"renin"}
    public = lexicons.open_dictionary(corpus, ["WAS", "large", "C/EBPβ", "growth hormone (GH)"])
    assert public.entries == {"renin", "C / EBPbeta"}


def test_scores_accept_alternatives_and_errors_have_kinds():
    gold = [sentence("a b c d e f", (1, 4), alternatives=((2, 4),))] * 6
    spans = [[(2, 4)], [(0, 4)], [(1, 5)], [(0, 5)], [], [(1, 4), (5, 6)]]
    found = [[SimpleNamespace(start=a, end=b) for a, b in each] for each in spans]
    result = score(gold, found)
    assert (result.tp, result.fp, result.fn) == (2, 4, 4)
    assert count_errors(gold, found) == dict.fromkeys(ErrorKind, 1)


def test_a_name_row_may_lack_its_second_bar(tmp_path):
    (tmp_path / "TAGGED_GENE_CORPUS").write_text("@@1 a/DT //SYM OCT-1/NEWGENE\n")
    (tmp_path / "Gold.format").write_text("@@1|2 2OCT-1\n")
    (tmp_path / "Correct.Data").write_text("")
    assert read_genetag(tmp_path) == [
        (["a", "/", "OCT-1"], ["DT", "SYM", "NEWGENE"], ((2, 3),), ())
    ]


def test_genia_loses_its_field_labels_and_untagged_rows(tmp_path):
    path = tmp_path / "genia.pos"
    path.write_text("UI/LS -/: 1/CD\nTI/LS -/: Red/JJ|NN cells/NNS\nNF- B/NN\n")
    assert read_genia(path) == [TaggedSentence(["Red", "cells"], ["JJ", "NNS"])]


def test_the_corpus_gives_the_papers_word_lists(data_dir):
    corpus = read_genetag(data_dir / "train" / "genetag" / "train")
    features, refiner = select_features(corpus, []), lexicons.train_refiner(corpus)
    context = {name.removeprefix("TW2=") for name in features.values if name.startswith("TW2=")}
    assert (len(features.head_nouns), len(context), len(features.common_words)) == (53, 51, 58)
    assert {"receptor", "enhancer", "mutant"} <= {*features.head_nouns}
    assert {"activation", "transcription"} <= context
    assert {"disease", "base", "case"} <= {*features.common_words}
    assert "mutant" in refiner.positive_trailers
    # Without its head, `factor VIII` would be an odd name.
    assert refiner.generic_adjectives.isdisjoint({"factor", "receptor", "kinase"})
