import json
import subprocess
import sys

import marisa_trie
import numpy as np
import pytest

import genelink
from genelink import BundleError, Document, Gene, InputError, Mention, UsageError
from genelink.formats import Entity
from genelink.inference import open_session
from genelink.kb.history import History
from genelink.kb.store import GeneTable
from genelink.link.learned.usage import Usage
from genelink.manifest import BUNDLE
from genelink.recognize.neural.batch import Batch
from genelink.recognize.neural.features import Featurizer
from genelink.text.parsed import ParsedText
from genelink.train.finetune.corpus import LabelTypes, relabel, settled_names, split

torch = pytest.importorskip("torch")
SYMBOLS = "TP53 EGFR BRCA1 KRAS MYC PTEN AKT1 JAK2 STAT3 MDM2 CDK4 RB1 SOX2 TNF IL6 ATM".split()


def test_the_restored_network_gives_the_shipped_scores():
    from genelink.train.finetune.weights import restore_learner

    folder = BUNDLE / "neural"
    featurizer = Featurizer(marisa_trie.Trie().load(str(folder / "vocabulary.marisa")), GeneTable())
    texts = ["Tumor necrosis factor (TNF) induces IL-6. TNF is a cytokine.", "No genes here."]
    batch = Batch([p for _, p in featurizer.passages(list(map(ParsedText, texts)))])
    learner = restore_learner(folder)
    (shipped,) = open_session(folder / "network.onnx").run(None, batch.inputs(learner.vectors))
    with torch.no_grad():
        restored = learner.network.eval()(learner.inputs(batch)).numpy()
    np.testing.assert_allclose(restored, shipped, atol=1e-3)
    np.testing.assert_array_equal(learner.transitions, np.load(folder / "transitions.npy"))


def labelled():
    entities = [
        Entity(2, 3, "b", "Protein", "5"),
        Entity(4, 5, "c", "Complex", "6"),
        Entity(6, 7, "d", "Cell"),
    ]
    mentions = [Mention(0, 1, "a", "Gene", [Gene(3, "", 0, 1.0)])]
    return [Document("a b c d", mentions=mentions, extras={"entities": entities})]


def test_the_user_says_which_types_are_genes(tmp_path):
    History.save(tmp_path, {3: 4})
    types = LabelTypes(["gene", "protein"], ["COMPLEX"])
    [document] = relabel(labelled(), types, History(tmp_path))
    found = [(m.text, m.type, [g.id for g in m.genes]) for m in document.mentions]
    assert found == [("a", "Gene", [4]), ("b", "Gene", [5]), ("c", "FamilyName", [])]
    with pytest.raises(UsageError, match=r"type protien.*Protein \(1\)"):
        relabel(labelled(), LabelTypes(["protien"]), History(tmp_path))
    with pytest.raises(InputError, match="no labels"):
        relabel([Document("a")], types, History(tmp_path))


def test_only_names_of_one_steady_meaning_are_settled():
    uses = {"Zorpin": [5728, 5728, 19211], "Blorp": [5728] * 3 + [7157], "Twice": [5728] * 2}
    documents = [
        Document(name, mentions=[Mention(0, len(name), name, "Gene", [Gene(gene, "", 0, 1.0)])])
        for name, genes in (uses | {"EGFR": [5728] * 3}).items()
        for gene in genes
    ]
    assert settled_names(documents, GeneTable()) == {"Zorpin": 5728}


def test_no_text_is_both_trained_on_and_held_out():
    documents = [Document(f"a{n % 20}", mentions=[Mention(0, 1, "a")]) for n in range(40)]
    training, held_out = split(documents, 0.25, 0)
    assert (len(training), len(held_out)) == (30, 10)
    assert not {d.text for d in training} & {d.text for d in held_out}
    assert split(documents[::-1], 0.25, 0) == (training, held_out)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """This corpus takes `promoter` into its spans, and has a name of its own for PTEN."""
    folder = tmp_path_factory.mktemp("tuning")
    for half in (0, 1):
        records = [
            f"{n}|t|Zorpin binds the {symbol} promoter in patients.\n{n}|a|We saw {n} cases.\n"
            f"{n}\t0\t6\tZorpin\tmolecule\t5728\n"
            f"{n}\t17\t{26 + len(symbol)}\t{symbol} promoter\tmolecule\t-\n\n"
            for n, symbol in list(enumerate(SYMBOLS, 1))[half::2]
        ]
        (folder / f"{half}.pubtator").write_text("".join(records))
    options = "--corpus 0.pubtator 1.pubtator --gene-types molecule --held-out 0.25 -o model"
    command = [sys.executable, "-m", "genelink", "train", *options.split()]
    return folder / "model", subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_the_model_learns_the_corpus_s_spans_and_names(trained):
    model, run = trained
    assert run.returncode == 0, run.stderr
    settings = json.loads((model / "manifest.json").read_bytes())["settings"]
    assert (settings["training_documents"], settings["held_out_documents"]) == (12, 4)
    assert settings["after"]["spans"]["f1"] > settings["before"]["spans"]["f1"]
    assert f"{100 * settings['after']['spans']['f1']:.1f}" in run.stdout
    pipeline = genelink.load(model=model)
    first, second = pipeline.annotate("Zorpin binds the NOTCH1 promoter in patients.").mentions
    assert ([gene.id for gene in first.genes], second.text) == ([5728], "NOTCH1 promoter")
    assert Usage.open(model / "usage.marisa").of_name("zorpin") == [(5728, 12, 0)]
    assert pipeline.provenance != genelink.load().provenance


def test_a_model_of_another_format_version_is_refused(trained, tmp_path):
    manifest = json.loads((trained[0] / "manifest.json").read_bytes())
    (tmp_path / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(BundleError, match="format version 99"):
        genelink.load(model=tmp_path)
    with pytest.raises(BundleError, match="is no model"):
        genelink.load(model=tmp_path / "nowhere")


def test_a_curator_s_one_document_is_trained_on_and_a_shifted_label_is_reported(tmp_path):
    labels = "1\t0\t4\tTP53\tGene\t7157\n1\t12\t16\tMDM2\tGene\t4193\n"
    (tmp_path / "in.pubtator").write_text(f"1|t|TP53 binds MDM2.\n1|a|\n{labels}")
    options = "train --corpus in.pubtator --epochs 1 -o model".split()
    run = subprocess.run(
        [sys.executable, "-m", "genelink", *options], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 3, run.stderr
    assert "the label 'MDM2' is not the text at 12-16" in run.stderr
    settings = json.loads((tmp_path / "model" / "manifest.json").read_bytes())["settings"]
    assert (settings["training_documents"], settings["held_out_documents"]) == (1, 0)
