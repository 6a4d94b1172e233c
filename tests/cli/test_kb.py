import json

import pytest

from genelink.kb.store import GeneTable

COLUMNS = (
    "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs chromosome map_location description "
    "type_of_gene Symbol_from_nomenclature_authority Full_name_from_nomenclature_authority "
    "Nomenclature_status Other_designations Modification_date Feature_type"
).split()


@pytest.fixture(autouse=True)
def sources(tmp_path):
    genes = [["9606", "7157", "TP53"], ["10090", "22059", "Trp53"]]
    rows = [COLUMNS, *(gene + ["-"] * 6 + ["protein-coding"] + ["-"] * 6 for gene in genes)]
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/gene_info").write_text("".join("\t".join(row) + "\n" for row in rows))
    (tmp_path / "sources/gene2pubmed").write_text(
        "#tax_id\tGeneID\tPubMed_ID\n10090\t22059\t11\n10090\t22059\t12\n"
    )


@pytest.mark.parametrize("species", ["10090", "mouse"])
def test_build_keeps_the_chosen_species_and_papers(real, tmp_path, species):
    (tmp_path / "pmids").write_bytes(b"\xef\xbb\xbf11\r\n\r\n")
    chosen = ["--species", species, "--exclude-pmids", "pmids", "--from-scratch"]
    real("kb", "build", "sources", "-o", "genes", *chosen)
    table = GeneTable(tmp_path / "genes")
    assert (list(table.ids), list(table.publications)) == ([22059], [1])


def test_a_bad_pmid_is_located(real, tmp_path):
    (tmp_path / "pmids").write_text("11\nPMC12\n")
    result = real("kb", "build", "sources", "-o", "genes", "--exclude-pmids", "pmids", status=1)
    assert "pmids, line 2" in result.stderr


def test_an_update_keeps_the_table_that_it_is_built_on(real, tmp_path):
    real("kb", "build", "sources", "-o", "mouse", "--species", "mouse", "--from-scratch")
    real("kb", "build", "sources", "-o", "both", "--species", "human", "--kb", "mouse")
    facts = json.loads(real("kb", "info", "both", "--json").stdout)
    assert {s["name"]: s["genes"] for s in facts["species"]} == {
        "Homo sapiens": 1,
        "Mus musculus": 1,
    }


def test_info_shows_sources_and_dates(real):
    rows = [" ".join(line.split()) for line in real("kb", "info").stdout.splitlines()]
    assert any(row.startswith("Homo sapiens 9606") for row in rows)
    assert any(row.startswith("NCBI Taxonomy") and row.endswith("public domain") for row in rows)


def test_a_folder_that_is_no_table_is_refused(real):
    assert "is no gene table" in real("kb", "info", "sources", status=1).stderr
    result = real("annotate", "--text", "TP53", "--kb", "nowhere", status=1)
    assert "is no gene table" in result.stderr


def test_a_mistyped_table_is_not_replaced_by_the_shipped_one(real, tmp_path):
    (tmp_path / "gold.pubtator").write_text("1|t|TP53\n1|a|\n1\t0\t4\tTP53\tGene\t7157\n")
    options = ["--predictions", "gold.pubtator", "--kb", "nowhere"]
    assert "is no gene table" in real("evaluate", "gold.pubtator", *options, status=1).stderr
