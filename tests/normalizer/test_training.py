import shutil
from types import SimpleNamespace

import pytest

pytest.importorskip("matplotlib")

from genelink.document import Document, Gene, Mention
from genelink.kb.build import build_table
from genelink.kb.store import GeneTable
from genelink.link.cosine import Settings, TableLexicon, open_cosine_linker, stored
from genelink.train.cosine import lists
from genelink.train.cosine.tuning import Task, tune
from genelink.train.reproduce.normalizer import with_gold_names
from genelink.train.reproduce.normalizer_errors import Extra, Miss, count_errors
from genelink.train.reproduce.normalizer_figure import plot_thresholds


@pytest.fixture
def make_task(table, marked):
    def make(*cases):
        texts, spans = zip(*(marked(source) for source, _ in cases), strict=True)
        gold = [
            Document(text.text, str(n), [Mention(0, 0, "", genes=[Gene(g, "", 0, 1) for g in ids])])
            for n, (text, (_, ids)) in enumerate(zip(texts, cases, strict=True))
        ]
        return Task(gold, texts, spans, set(table.ids.tolist()))

    return make


@pytest.fixture
def bundle(table, profiles_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(stored, "Dictionary", lambda _: SimpleNamespace(margin=lambda name: 0.0))
    shutil.copytree(profiles_folder, tmp_path / "profiles")
    stored.save_cosine_part(tmp_path / "cosine", TableLexicon(table), ["pc3"], Settings(1.0))
    return tmp_path


def test_the_stored_part_links_human_genes_unless_told_otherwise(bundle, table, symbols):
    linker = open_cosine_linker(bundle, table, None, None)
    assert linker.settings == Settings(1.0)
    assert symbols(linker, "{a PRNP gene} and {PC3}") == ["PRNP"]
    mouse = open_cosine_linker(bundle, table, frozenset({10090}), None)
    assert symbols(mouse, "{a PRNP gene}") == ["Prnp"]


@pytest.mark.parametrize(("threshold", "linked"), [(0, 1), (0.5, 1), (0.51, 0), (1, 0)])
def test_the_threshold_moves_the_confidence_cut(bundle, table, symbols, threshold, linked):
    assert len(symbols(open_cosine_linker(bundle, table, None, threshold), "{PRNP}")) == linked


def test_the_stored_index_is_not_used_with_another_table(bundle, sources, tmp_path, symbols):
    changed = shutil.copytree(sources, tmp_path / "sources")
    (changed / "extra_names.tsv").write_text("synonym\t4063\tquagga antigen\n")
    build_table(changed, tmp_path / "genes")
    linker = open_cosine_linker(bundle, GeneTable(tmp_path / "genes"), None, None)
    assert symbols(linker, "{antigen of quagga} in cell adhesion") == ["LY9"]


def test_tuning_finds_cuts_that_part_right_from_wrong(make_linker, make_task):
    noise = " ".join(f"word{n}" for n in range(200))
    cases = [("{PRNP}, not archain or {COPD}.", [5621]), (f"{{LY9}} {noise}", [])]
    task = make_task(*cases * 10)
    linker = make_linker(margins={"PRNP": -0.3, "COPD": -0.6})
    settings = tune(linker, task, Settings())
    assert -0.6 < settings.min_margin <= -0.3
    assert task.score(linker, settings).f1 == 1
    assert tune(linker, task, Settings(min_bm25=None)).min_bm25 is None


def test_the_list_has_real_families_and_the_cell_lines_in_use(table):
    assert lists.table_families(table) == {"smad"}
    assert lists.class_names(table) == {"helicase"}
    text = Document("PC-3 cells and PC-3 cell lines express TCF as T cells and T cells do.")
    assert lists.cell_lines(table, [text]) == {"pc3"}


def test_labels_amend_the_list(table):
    labels = [("Smad", "Gene"), ("kinases", "FamilyName"), ("PRNP", "FamilyName")]
    labelled = Document("", mentions=[Mention(0, 0, name, kind) for name, kind in labels])
    assert lists.amend({"smad", "pc3"}, table, [labelled]) == {"pc3", "kinase"}


def test_errors_are_sorted_into_the_papers_classes(make_linker, make_task, tmp_path):
    task = make_task(
        ("PRNP, {PC3}, {COPD} and {a LY9 gene}", [5621, 5122, 4790]),
        ("{ORP-1} binds oxysterol.", [6101]),
    )
    answers = tmp_path / "answers.genelist"
    answers.write_text("0\t5621\tPRNP\n0\t5122\tPC3\n0\t4790\tunheard of\n1\t6101\tORP-1\tRP1\n")
    quoted = with_gold_names(task, answers)
    assert [quoted.texts[1].text[s.start : s.end] for s in quoted.spans[1]] == ["ORP-1", "RP1"]
    errors = count_errors(make_linker(families=["PC3"]), task, quoted)
    assert errors == dict.fromkeys([*Miss, *Extra], 1)


def test_the_figure_is_the_same_on_every_run(make_linker, make_task, tmp_path):
    score = make_task(("{PRNP}", [5621])).score(make_linker(), Settings())
    for name in ("first.svg", "second.svg"):
        plot_thresholds({"Small": {-1.0: score, 0.0: score}}, tmp_path / name)
    assert "Dictionary-confidence cut" in (tmp_path / "first.svg").read_text()
    assert (tmp_path / "first.svg").read_bytes() == (tmp_path / "second.svg").read_bytes()
