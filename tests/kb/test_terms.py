import pytest

from genelink.kb.build import build_table
from genelink.kb.store import GeneTable
from genelink.kb.terms import TermIndex

BAGS = [
    (0, "2 fgf"),
    (0, "basic factor fibroblast growth"),
    (1, "1 fgf"),
    (1, "acidic factor fibroblast growth"),
    (2, "epidermal factor growth"),
    (3, "insulin"),
]


@pytest.fixture(scope="module")
def cover(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    TermIndex.save(folder, BAGS)
    index = TermIndex(folder, 4)

    def shares(terms, groups=()):
        found, covered = index.cover(terms.split(), groups)
        return dict(zip(found.tolist(), covered.tolist(), strict=True))

    return shares


def test_a_group_covers_terms_that_its_names_have_between_them(cover):
    shares = cover("basic fgf")
    assert shares.keys() == {0, 1}
    assert shares[0] == pytest.approx(1)
    assert 0 < shares[1] < 0.5


def test_a_rare_term_weighs_more_than_a_common_one(cover):
    shares = cover("insulin growth")
    assert shares[3] > shares[2] > 0


def test_the_groups_asked_for_are_always_scored_and_all_come_sorted(cover):
    shares = cover("insulin", [2, 0])
    assert list(shares.items()) == [(0, 0), (2, 0), (3, 1)]


def test_an_unknown_term_lowers_the_share_and_finds_nothing(cover):
    assert 0 < cover("insulin unheard")[3] < 1
    assert cover("unheard") == cover("") == {}


def test_order_and_repeats_change_nothing(cover):
    assert cover("fgf basic fgf") == cover("basic fgf")


def test_namesakes_are_grouped_before_the_pairs_of_an_ortholog_file(tmp_path):
    genes = [(9606, 6347, "CCL2"), (9606, 6357, "CCL13"), (10090, 20296, "Ccl2")]
    rest = "\t-" * 6 + "\tprotein-coding" + "\t-" * 5
    (tmp_path / "gene_info").write_text("".join(f"{t}\t{i}\t{s}{rest}\n" for t, i, s in genes))
    (tmp_path / "gene_orthologs").write_text("9606\t6357\tOrtholog\t10090\t20296\n")
    (tmp_path / "table").mkdir()
    build_table(tmp_path, tmp_path / "table", taxa=[9606, 10090])
    table = GeneTable(tmp_path / "table")
    assert set(table.ids[table.orthologs(table.row(20296))].tolist()) == {6347, 20296}
