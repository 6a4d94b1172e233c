"""The metrics against accuracy.py, an independent scorer that lies beside the corpora.

Both score the same randomly damaged copies of training labels.
"""

import importlib.util
import random
import sys
from dataclasses import replace

import pytest

from genelink import Gene
from genelink.evaluate.biocreative import read_lexicon_ids
from genelink.evaluate.gold import read_gold
from genelink.evaluate.metrics import id_set
from genelink.formats import pubtator, read_documents


@pytest.fixture
def accuracy(data_dir, monkeypatch):
    path = data_dir.parent / "accuracy.py"
    if not path.exists():
        pytest.skip("needs accuracy.py beside the folder of corpora")
    spec = importlib.util.spec_from_file_location("accuracy", path)
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, "accuracy", module)
    spec.loader.exec_module(module)
    return module


def damaged(document, chance):
    mentions = []
    for mention in document.mentions:
        stray = Gene(chance.randrange(1, 9000), "", 0, 1.0)
        changes = [
            {"start": min(mention.start + 1, mention.end - 1)},
            {"genes": []},
            {"genes": [stray]},
            {"genes": [*mention.genes, stray]},
            {"type": "FamilyName", "genes": []},
            {"type": "Gene"},
            *({"start": s, "end": e} for s, e in document.extras.get("alternatives", ())),
        ]
        if chance.random() < 0.9:
            mentions.append(replace(mention, **chance.choice([{}, chance.choice(changes)])))
    mentions = [replace(m, text=document.text[m.start : m.end]) for m in mentions]
    return replace(document, mentions=mentions, extras={})


def predict(documents, folder):
    chance, path = random.Random(0), folder / "found.pubtator"
    path.write_text("".join(pubtator.render(damaged(d, chance)) for d in documents), "utf-8")
    return path


def assert_agree(ours, theirs):
    for name, expected in theirs.items():
        score = ours[name]
        assert 0.2 < score.f1 < 0.95
        assert [100 * score.precision, 100 * score.recall, 100 * score.f1] == pytest.approx(
            expected
        )


@pytest.mark.parametrize("corpus", ["biored", "nlm-gene", "gnormplus", "species-assignment"])
def test_pubtator(accuracy, data_dir, tmp_path, corpus):
    path = data_dir / "train" / f"{corpus}.pubtator"
    gold = read_gold(path)
    # accuracy.py keeps labels whose offsets miss their text, and genelink drops them.
    gold = replace(gold, documents=[d for d in gold.documents if "misplaced" not in d.extras])
    found, labelled = predict(gold.documents, tmp_path), accuracy.read_pubtator(path)
    theirs = accuracy.compare(
        {d.id: labelled[d.id] for d in gold.documents}, accuracy.read_pubtator(found)
    )
    assert_agree(gold.scores(gold.pair(read_documents(found))), theirs)


def test_bc2gm(accuracy, data_dir, tmp_path):
    accuracy.TEST, folder = tmp_path, tmp_path / "bc2gm"
    folder.mkdir()
    for name in ("train.in", "GENE.eval", "ALTGENE.eval"):
        (folder / name.replace("train", "test")).symlink_to(data_dir / "train/bc2gm" / name)
    gold = read_gold(folder)
    found = predict(gold.documents, tmp_path)
    theirs = accuracy.bc2gm(lambda *_: accuracy.read_pubtator(found))
    assert_agree(
        gold.scores(gold.pair(read_documents(found))),
        {"spans-alternatives": theirs["official"], "spans": theirs["strict"]},
    )


def test_bc2gn(accuracy, data_dir, tmp_path):
    accuracy.TEST, folder = tmp_path / "test", tmp_path / "test/bc2gn"
    (folder / "bc2GNtestdocs").mkdir(parents=True)
    (tmp_path / "train").symlink_to(data_dir / "train")
    documents = list(read_documents(data_dir / "train/gnormplus.pubtator"))
    for d in documents:
        text = f"{d.text[: d.title_end]}\n\n{d.text[d.title_end :]}\n"
        (folder / "bc2GNtestdocs" / f"{d.id}.txt").write_text(text, "utf-8")
    answers = [f"{d.id}\t{gene}\tname\n" for d in documents for gene in id_set(d)]
    (folder / "bc2GNtest.genelist").write_text("".join(answers))
    gold, found = read_gold(folder), predict(documents, tmp_path)
    lexicon = read_lexicon_ids(data_dir / "train/entrezGeneLexicon.list")
    theirs = accuracy.bc2gn(lambda *_: accuracy.read_pubtator(found))
    assert_agree(gold.scores(gold.pair(read_documents(found)), lexicon), theirs)
