import numpy as np
import pytest

from genelink.errors import UsageError
from genelink.kb.store import GeneType, KeyFlag, NameKind, SpeciesForm
from genelink.text.keys import bag_key, name_key, name_terms


def ids(table, rows):
    return sorted(table.ids[list(rows)].tolist())


def found(table, name):
    return ids(table, {entry.row for entry in table.exact(name_key(name))})


def test_a_genes_facts(table):
    row = table.row(7157)
    assert (table.symbol(row), table.full_name(row)) == ("TP53", "tumor protein p53")
    assert (table.taxa[row], table.location(row)) == (9606, "17p13.1")
    assert table.gene_types[row] == GeneType.PROTEIN_CODING
    assert table.go_terms(row) == ["apoptotic process"]
    assert table.xrefs(row) == {
        "HGNC": ["HGNC:11998"],
        "Ensembl": ["ENSG00000141510"],
        "UniProt": ["P04637"],
    }


def test_absent_facts_are_empty(table):
    row = table.row(852457)
    assert (table.full_name(row), table.go_terms(row), table.xrefs(row)) == ("", [], {})
    assert table.row(1) is table.row(10**12) is None
    assert table.exact("nothing") == table.exact("") == table.by_bag("") == []
    assert table.flags("nothing") == 0


def test_names_are_merged_across_sources_and_junk_is_dropped(table):
    assert {entry.name: entry.kind for entry in table.names(table.row(7157))} == {
        "TP53": NameKind.SYMBOL,
        "tumor protein p53": NameKind.FULL_NAME | NameKind.OTHER_NAME,
        "P53": NameKind.SYNONYM | NameKind.LITERATURE,
        "LFS1": NameKind.SYNONYM,
        "cellular tumor antigen p53": NameKind.OTHER_NAME,
        "guardian protein": NameKind.OTHER_NAME,
        "p53 antigen": NameKind.OTHER_NAME,
        "wtp53": NameKind.LITERATURE,
    }
    assert table.exact("rac") == [(table.row(207), "RAC", NameKind.FORMER)]
    assert found(table, "Akt1-PA") == []


def test_every_name_is_found_by_its_key_and_its_bag(table):
    for row in np.arange(len(table)):
        assert table.row(table.ids[row]) == row
        for entry in table.names(row):
            assert entry in table.exact(name_key(entry.name))
            assert entry in table.by_bag(bag_key(entry.name))


def test_keys_cross_species_and_spellings(table):
    assert found(table, "p53") == [7157, 22059]
    assert found(table, "PKB-beta") == [208]
    assert found(table, "YBR160W") == [852457]


@pytest.mark.parametrize("name", ["miR-125b", "miR-125b-5p", "microRNA-125b", "miR-125b-1"])
def test_micrornas_go_by_their_mature_names(table, name):
    assert found(table, name) == [406911]


def test_genes_that_nobody_writes_about_are_dropped(table):
    assert [table.row(gene_id) for gene_id in (900001, 900002, 900003)] == [None] * 3
    assert table.gene_types[table.row(11191)] == GeneType.PSEUDO


def test_a_reference_strain_counts_as_its_species_and_a_subspecies_does_not(table):
    assert table.taxa[table.row(852457)] == 4932
    assert table.row(900004) is None
    assert table.table_taxa == (4932, 7227, 7955, 9606, 10090)


def test_excluded_papers_do_not_count(table):
    assert table.publications[table.row(7157)] == 58
    mouse = table.row(22059)
    assert (table.publications[mouse], table.group_publications[mouse]) == (0, 58)


@pytest.mark.parametrize(
    "group",
    [[7157, 22059], [208, 11652, 900005, 900006], [207, 11651], [41957], [387140, 406991]],
    ids=[
        "homologene",
        "fish duplicates",
        "equal symbols, not paralogs",
        "no fly by symbol",
        "RNA alias",
    ],
)
def test_ortholog_groups(table, group):
    for gene_id in group:
        assert ids(table, table.orthologs(table.row(gene_id))) == group


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("TP53", KeyFlag.SYMBOL | KeyFlag.WELL_KNOWN),
        ("AKT1", KeyFlag.SYMBOL | KeyFlag.OTHER_SPECIES),
        ("PKB", KeyFlag.SYNONYM),
        ("thymoma viral proto-oncogene 1", KeyFlag.LONG_NAME),
        ("Akt", KeyFlag.FAMILY),
        ("luciferase", KeyFlag.FAMILY),
        ("3T3", KeyFlag.CELL_LINE),
        ("human", KeyFlag.SPECIES),
    ],
)
def test_flags(table, name, flags):
    assert table.flags(name_key(name)) == table.key_flags[table.keys[name_key(name)]] == flags


@pytest.mark.parametrize("name", ["Akt", "protein kinase B", "AGC", "AKT kinases", "AKT kinase"])
def test_family_members(table, name):
    assert ids(table, table.family_members(name_key(name))) == [207, 208]


def test_a_gene_or_a_family_without_known_members_has_none(table):
    assert table.family_members("tp53") == table.family_members("luciferase") == []


def test_search_ranks_bags(table):
    (best, first), (_, second) = table.search(name_terms("tumour antigen, cellular"), 2)
    assert best == bag_key("cellular tumor antigen p53")
    assert first > second


def test_cell_lines(table):
    assert table.cell_line("nih3t3") == ("NIH 3T3", 10090)
    assert table.cell_line("pc3") == ("PC-3", 0)
    assert table.cell_line("tp53") is None


@pytest.mark.parametrize(
    ("text", "taxon"),
    [
        ("Human", 9606),
        ("African clawed frog", 8355),
        ("X. laevis", 8355),
        ("Xenopus", 8353),
        ("Drosophila", 7227),
        ("E. coli", 562),
        ("EBV", 10376),
        ("gag", None),
        ("Homo", None),
        ("Nemo obscurus", None),
    ],
)
def test_species_names(table, text, taxon):
    assert table.species(name_key(text)) == taxon


def test_the_form_of_a_species_name_tells_it_from_ordinary_words(table):
    assert table.species_form(name_key("a major")) == SpeciesForm.ABBREVIATED
    assert table.species_form("human") == SpeciesForm.COMMON
    assert table.species_form("tp53") is None


def test_taxon_names(table):
    assert table.taxon_name(8355) == "Xenopus laevis"
    assert table.taxon_name(559292) == "Saccharomyces cerevisiae"
    assert table.taxon_name(77) == "taxon 77"


def test_species_as_users_type_them(table):
    typed = ["HUMAN", 10090, " danio Rerio", "yeast", "Fly", "559292", "mice", "H. sapiens"]
    assert table.resolve_species(typed) == {9606, 10090, 7955, 4932, 7227}


@pytest.mark.parametrize("name", ["unicorn", "", "0", "worm", "Xenopus laevis", 8355, "-9606"])
def test_a_species_outside_the_table_is_refused_with_the_choices(table, name):
    with pytest.raises(UsageError, match=r"human \(9606\), mouse \(10090\)"):
        table.resolve_species([name])
