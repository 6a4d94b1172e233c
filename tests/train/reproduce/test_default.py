import io
import tarfile
from collections import Counter
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("lightgbm")

from genelink.document import Document, Gene, Mention
from genelink.errors import UsageError
from genelink.evaluate.gold import GoldSet
from genelink.evaluate.metrics import Score
from genelink.link.learned.features import TAXON_FEATURES, VERDICT_FEATURES
from genelink.loading import Loader
from genelink.train.corpora import is_held_out_article
from genelink.train.reproduce import default, default_ablation
from genelink.train.reproduce.default_abbreviations import read_ab3p
from genelink.train.reproduce.default_captions import at_labels, caption_by_caption
from genelink.train.reproduce.default_confidence import (
    calibration_error,
    id_outcomes,
    link_outcomes,
)
from genelink.train.reproduce.default_runs import Run, change
from genelink.train.reproduce.experiments import run_experiments
from genelink.train.stages import Build

TITLE, ABSTRACT = "BRCA1 is mutated in human tumours.", "Patients who lack it fare worse."
AB3P = (
    b"1\nA heat shock protein (HSP).\r \nIt binds caf\xe9ine.\n  HSP|heat shock protein\n"
    b"//  X|a comment\n\n2\nNo pairs here.\nNone.\n\n2\n\nStill none.\n"
)


@pytest.fixture(scope="module")
def loader():
    return Loader()


def mention(start, end, *genes):
    return Mention(start, end, "", genes=[Gene(id, "", 0, chance) for id, chance in genes])


def document(*mentions):
    return Document("", mentions=list(mentions))


def run_of(gold, found, lexicon=None):
    return Run("Set", GoldSet([gold]), [found], [found], lexicon)


def test_calibration_error_weighs_each_bin_by_its_size():
    sure, unsure = [(1.0, True)] * 3, [(0.25, True)]
    assert calibration_error(sure + unsure) == pytest.approx(0.75 / 4)
    assert calibration_error([(0.75, True)] * 3 + [(0.75, False)]) == 0
    assert calibration_error([(0.95, False), (0.05, True)]) == pytest.approx(0.95)


def test_a_link_is_judged_at_its_place_and_an_id_by_its_surest_link():
    found = document(mention(2, 6, (1, 0.6)), mention(10, 14, (1, 0.8), (2, 0.3)))
    run = run_of(document(mention(0, 4, (1, 1))), found)
    assert list(link_outcomes(run, run.found)) == [(0.6, True), (0.8, False), (0.3, False)]
    assert sorted(id_outcomes(run, run.found)) == [(0.3, False), (0.8, True)]
    assert (run.ids(0.3).fp, run.ids(0.8).fp, run.ids(0.8).tp, run.ids(0.9).tp) == (1, 0, 1, 0)


def test_ids_outside_the_lexicon_are_set_aside():
    run = run_of(document(mention(0, 0, (1, 1))), document(mention(0, 4, (2, 0.9))), {1})
    assert list(id_outcomes(run, run.found)) == []
    assert run.ids().fp == 0


def test_the_wrong_species_counts_against_both(loader):
    human, mouse, unknown = 7157, 22059, 2_000_000_000
    gold = document(mention(0, 3, (mouse, 1)), mention(5, 8, (672, 1), (unknown, 1)))
    found = document(mention(0, 3, (human, 1)), mention(5, 8, (672, 1)))
    table = default.by_species([run_of(gold, found)], loader.table)
    rows = {name: tuple(cells[:3]) for name, *cells in table.rows}
    assert rows["Human"] == (1, 50, 100)
    assert rows["Mouse"] == rows["Not in the gene table"] == (1, 0, 0)


def test_a_change_is_measured_on_the_same_documents():
    varied = Score(np.array([[9, 0, 0], [0, 5, 5], [1, 1, 1]]))
    assert change(varied, varied) == "+0.0 (+0.0 to +0.0)"
    assert change(Score(np.array([[1, 1, 1]])), Score(np.array([[2, 0, 0]]))).startswith("+50.0")


def test_captions_keep_their_offsets_in_the_article(loader):
    article = f"{TITLE}\n\nHuman TP53 protein was stained.\n\n"
    found = caption_by_caption(article, loader.pipeline())
    assert [article[m.start : m.end] for m in found] == ["BRCA1", "TP53"]


def test_only_mentions_at_labels_are_scored():
    gold = document(mention(4, 8, (1, 1)), mention(20, 24, (2, 1)))
    scored = at_labels(gold, [mention(0, 8, (3, 1)), mention(10, 14, (4, 1))])
    assert [(m.start, [g.id for g in m.genes]) for m in scored.mentions] == [(4, [3]), (20, [])]


def test_ab3p_has_latin_1_comments_stray_carriage_returns_and_continued_records(tmp_path):
    (tmp_path / "ab3p").write_bytes(AB3P)
    assert read_ab3p(tmp_path / "ab3p") == [
        ("A heat shock protein (HSP). It binds caféine.", {("HSP", "heat shock protein")}),
        ("No pairs here. None. Still none.", set()),
    ]


def test_ablations_hide_features_that_exist():
    for ablation in default_ablation.ABLATIONS:
        assert ablation.hidden <= {*TAXON_FEATURES, *VERDICT_FEATURES}


def test_each_ablation_is_compared_with_the_whole_linker():
    gold = document(mention(0, 3, (1, 1), (2, 1)))

    def validation(mined, hidden):
        found = gold if mined else document(mention(0, 3, (1, 1)))
        return SimpleNamespace(all_species=lambda: ([gold], [found]))

    trainer = SimpleNamespace(validation=validation)
    (table,) = default_ablation.reproduce(trainer, Counter({("p53", 1): 1}))
    assert [row[-1][:5].strip() for row in table.rows[:4]] == ["", "+0.0", "-33.3", "+0.0"]


def test_the_ablation_asks_for_its_sources_before_it_trains(tmp_path):
    (tmp_path / "train").mkdir()
    with pytest.raises(UsageError, match="--sources"):
        next(run_experiments(Build(tmp_path, tmp_path, tmp_path), ["ablation"], tmp_path))


def write_data(data):
    pubtator = f"1|t|{TITLE}\n1|a|{ABSTRACT}\n1\t0\t5\tBRCA1\tGene\t672\n".encode()
    files = {
        **{f"test/{name}.pubtator": pubtator for name in ("biored", "nlm-gene", "gnormplus")},
        "test/bc2gn/docs/1.txt": f"{TITLE}\n{ABSTRACT}\n".encode(),
        "test/bc2gn/test.genelist": b"1\t672\tBRCA1\n",
        "test/bc2gm/test.in": f"S1 {TITLE}\n".encode(),
        "test/bc2gm/GENE.eval": b"S1|0 4|BRCA1\n",
        "test/ab3p/MED1250_labeled": AB3P,
        "train/entrezGeneLexicon.list": b"672\tBRCA1\n",
    }
    for name, content in files.items():
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        (data / name).write_bytes(content)
    article = (
        f"<collection><passage><text>{TITLE}</text><annotation>"
        "<infon key='type'>NCBI gene:672</infon><location offset='0'/><text>BRCA1</text>"
        "</annotation></passage></collection>"
    ).encode()
    with tarfile.open(data / "train" / "bioid-captions.tar.xz", "w:xz") as archive:
        for held_out in (True, False):
            ids = (n for n in count() if is_held_out_article(Document("", f"PMC{n}")) == held_out)
            member = tarfile.TarInfo(f"{next(ids)}.xml")
            member.size = len(article)
            archive.addfile(member, io.BytesIO(article))


def test_the_experiment_writes_every_table_and_the_plot(tmp_path):
    write_data(tmp_path / "data")
    build = Build(tmp_path / "data", tmp_path / "work", tmp_path / "bundle")
    (path,) = run_experiments(build, ["default"], tmp_path / "out")
    report = path.read_text(encoding="utf-8")
    assert report.count("### ") == 7
    for name in ("BC2GN", "BioRED", "NLM-Gene", "GNormPlus"):
        assert f"| {name} | ids | 100.0 | 100.0 |" in report
    assert "1 labels in 1 articles" in report
    assert "| 2 | 1 | 100.0 | 100.0 |" in report
    assert "Precision (%)" in (tmp_path / "out" / default.FIGURE).read_text(encoding="utf-8")
