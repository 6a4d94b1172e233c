import gzip
import shutil

import pytest

from genelink.errors import BundleError, InputError, UsageError
from genelink.kb.build import build_table
from genelink.kb.cell_lines import cell_line_keys
from genelink.kb.readers import CellLine
from genelink.kb.store import GeneTable


@pytest.fixture
def downloads(tmp_path, gene_info_text):
    folder = tmp_path / "downloads"
    folder.mkdir()
    (folder / "gene_info").write_text(gene_info_text, encoding="utf-8")
    return folder


@pytest.fixture
def out(tmp_path):
    return tmp_path / "tables" / "genes"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_gene_info_alone_is_enough(downloads, out):
    build_table(downloads, out)
    table = GeneTable(out)
    assert table.symbol(table.row(7157)) == "TP53"
    assert len(table.orthologs(table.row(207))) == 2
    assert table.resolve_species(["Mus musculus", "yeast"]) == {10090, 4932}
    assert table.row(900004) is None
    assert (table.family_members("akt"), table.cell_line("hela")) == ([], None)


def test_a_species_with_its_own_file_is_added(downloads, out, gene_info_text):
    frog = gene_info_text.splitlines()[1].replace("9606\t7157", "8364\t431679")
    (downloads / "Xenopus_tropicalis.gene_info").write_text(frog, encoding="utf-8")
    build_table(downloads, out)
    table = GeneTable(out)
    assert table.taxa[table.row(431679)] == 8364
    assert table.resolve_species([8364]) == {8364}


def test_a_build_is_repeatable_and_replaces_an_older_table(sources, downloads, out, tmp_path):
    build_table(sources, tmp_path / "first")
    build_table(downloads, out)
    build_table(sources, out)
    assert contents(out) == contents(tmp_path / "first")
    assert list(out.parent.iterdir()) == [out]


def test_a_file_saved_on_windows_gives_the_same_genes(downloads, out, tmp_path, gene_info_text):
    build_table(downloads, tmp_path / "clean")
    saved = (gene_info_text + "\n\n").replace("\n", "\r\n").encode("utf-8-sig")
    (downloads / "gene_info").write_bytes(saved)
    build_table(downloads, out)
    assert GeneTable(out).manifest.files == GeneTable(tmp_path / "clean").manifest.files


def test_a_file_that_is_also_there_gzipped_counts_once(sources, out, tmp_path):
    both = shutil.copytree(sources, tmp_path / "both")
    (both / "gene2pubmed.gz").write_bytes(gzip.compress((both / "gene2pubmed").read_bytes()))
    build_table(both, out)
    assert GeneTable(out).publications.max() == 60


def test_the_manifest_credits_upstreams_and_files(table):
    sources = {source.name: source for source in table.manifest.sources}
    assert (sources["Test genes"].date, sources["Test genes"].licence) == ("2024-01", "MIT")
    assert len(sources["gene_info.gz"].sha256) == 64


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("gene2pubmed", b"9606\t7157\t1\n9606\t7157\n", "gene2pubmed, line 2"),
        ("gene2go.gz", gzip.compress(b"#" * 999)[:20], "Cannot read .*gene2go.gz"),
        ("Other.gene_info", b"<html>Not found</html>", "Other.gene_info, line 1"),
        ("hgnc_complete_set.txt", b"symbol,entrez_id\n", "tab-separated"),
        ("extra_names.tsv", b"nickname\t7157\tGuardian\n", "extra_names.tsv, line 1"),
        ("relations.csv", b"HGNC,AKT1\n", "relations.csv, line 1"),
        ("sources.json", b'[{"name": "x"}]', "name, date and licence"),
    ],
)
def test_a_bad_file_is_named_and_the_older_table_stays(downloads, out, name, data, message):
    build_table(downloads, out)
    before = contents(out.parent)
    (downloads / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        build_table(downloads, out)
    assert contents(out.parent) == before


def test_missing_sources_are_reported(downloads, out, tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        build_table(tmp_path / "nowhere", out)
    with pytest.raises(InputError, match="no gene_info file"):
        build_table(tmp_path, out)
    with pytest.raises(InputError, match="taxa 8364"):
        build_table(downloads, out, taxa=[9606, 8364])


def test_other_files_are_never_replaced(downloads, out):
    build_table(downloads, out)
    (out / "notes.txt").write_text("mine")
    for target in (out, downloads, out / "notes.txt"):
        with pytest.raises(UsageError, match="Choose a new folder"):
            build_table(downloads, target)
    assert (out / "notes.txt").read_text() == "mine"


def test_a_damaged_table_is_refused(downloads, out):
    build_table(downloads, out)
    (out / "bm25" / "ranks.npy").write_bytes(b"")
    with pytest.raises(BundleError, match="damaged"):
        GeneTable(out)


def test_catalogue_cell_lines_are_kept_only_if_cited():
    lines = [CellLine(f"GM{number}", [], 9606, 0) for number in range(10_000, 10_500)]
    lines += [CellLine("GM12878", [], 9606, 30), CellLine("L6", [], 9606, 0)]
    lines += [CellLine("L-6", [], 10116, 9)]
    assert cell_line_keys(lines) == {"gm12878": ("GM12878", 9606), "l6": ("L-6", 10116)}
