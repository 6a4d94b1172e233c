from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import genelink
from genelink.kb.build import build_table


def answer(match):
    return match.status, match.basis, [gene.id for gene in match.genes]


@pytest.mark.parametrize(
    ("name", "basis"),
    [
        *((name, "symbol") for name in ("TP53", " tp53\xa0", "'TP53", '="TP53"')),
        *((name, "alias") for name in ("LFS1", "tumor protein p53", "TP53 gene")),
        *((name, "id") for name in ("7157", "7157.0", "GeneID:7157", "LOC7157")),
        *((name, "cross-reference") for name in ("HGNC:11998", "P04637", "ENSG00000141510.18")),
    ],
)
def test_a_gene_is_matched_by_any_of_its_names_and_ids(loader, name, basis):
    [match] = loader.matcher("human").match([name])
    assert (match.name, *answer(match)) == (name, "matched", basis, [7157])


@pytest.mark.parametrize("taxon", [9606, 10090, 7227, 6239, 4932])
def test_an_official_symbol_is_matched_to_its_gene(loader, taxon):
    table = loader.table
    rows = (table.taxa == taxon).nonzero()[0].tolist()
    uses = Counter(map(table.symbol, rows))
    rows = [row for row in rows if uses[table.symbol(row)] == 1][::5]
    matches = loader.matcher(taxon).match([table.symbol(row) for row in rows])
    assert list(map(answer, matches)) == [("matched", "symbol", [table.ids[r]]) for r in rows]


def test_a_gene_comes_before_a_trait_of_the_same_symbol(loader):
    assert answer(loader.matcher("human").match(["MMD2"])[0]) == ("matched", "symbol", [221938])


def test_word_order_is_free_but_that_of_numbers_is_not(loader):
    names = ["receptor for interleukin 1, type II", "interleukin 2 receptor type 1"]
    reworded, renumbered = map(answer, loader.matcher("human").match(names))
    assert reworded == ("matched", "alias", [7850]) != renumbered


def test_doubtful_names_are_never_matched(loader):
    names = [
        "p40",
        "MT-ND5 pseudogene 33",
        "2-Sep",
        "Zzqx17",
        "",
        "NA",
        "NaN",
        "2.31E+13",
        "22059",
        "p40",
    ]
    shared, similar, date, *unknown, again = loader.matcher("human").match(names)
    assert (shared.status, shared.basis, again) == ("ambiguous", "alias", shared)
    assert len(shared.genes) > 1
    assert similar.status != "matched"
    assert (date.status, date.basis, date.genes[0].symbol) == ("ambiguous", "date", "SEPTIN2")
    assert "SEPT2" in date.note
    assert [match.status for match in unknown] == ["unknown"] * 6
    assert "Trp53 (22059) of Mus musculus" in unknown[-1].note


def test_a_number_is_a_date_among_symbols_and_an_id_among_ids(loader):
    table, fly = loader.table, loader.matcher("fly")
    serial = next(n for n in (38597, 38962, 39327, 39693, 40058) if table.row(n) is not None)
    assert fly.match([str(serial), "dpp", "wg"])[0].basis == "date"
    assert answer(fly.match([str(serial), "33432"])[0]) == ("matched", "id", [serial])


@pytest.mark.parametrize(
    ("names", "taxon"),
    [
        (["TP53", "EGFR"], 9606),
        (["Trp53", "Egfr"], 10090),
        (["dpp", "wg"], 7227),
        (["22059"], 10090),
    ],
)
def test_the_species_of_a_list_is_inferred(names, taxon):
    assert {match.genes[0].taxon for match in genelink.match_names(names)} == {taxon}


def test_retired_ids_are_understood(tmp_path):
    (tmp_path / "gene_info").write_text("9606\t5\tAB1" + "\t-" * 6 + "\tprotein-coding" + "\t-" * 5)
    (tmp_path / "gene_history").write_text("9606\t5\t3\tOLD3\t2020\n9606\t-\t4\tOLD4\t2020\n")
    build_table(tmp_path, tmp_path / "kb")
    assert list(map(answer, genelink.match_names(["3", "4", "OLD3"], kb=tmp_path / "kb"))) == [
        ("matched", "retired id", [5]),
        ("unknown", "retired id", []),
        ("matched", "alias", [5]),
    ]


@given(st.lists(st.text(max_size=20), max_size=5))
def test_every_entry_comes_out_in_order(loader, names):
    matches = loader.matcher(loader.infer_species(names)).match(names)
    assert [match.name for match in matches] == names
    assert all(bool(match.genes) == (match.status != "unknown") for match in matches)
