"""A small folder of upstream files, written for these tests, and its table."""

import gzip

import pytest

from genelink.kb.build import build_table
from genelink.kb.store import GeneTable


def tsv(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def gene(taxon, gene_id, symbol, name="-", aliases="-", kind="protein-coding", **more):
    start = [taxon, gene_id, symbol, more.get("tag", "-"), aliases, more.get("xrefs", "-"), "1"]
    return [*start, more.get("band", "-"), name, kind, "-", "-", "-", more.get("other", "-"), 2024]


def dmp(*rows):
    return "".join("\t|\t".join(map(str, row)) + "\t|\n" for row in rows)


GENE_INFO = "#tax_id\tGeneID\tSymbol\n" + tsv(
    gene(
        9606,
        7157,
        "TP53",
        "tumor protein p53",
        "P53|LFS1|LOC100000001",
        xrefs="MIM:191170|HGNC:HGNC:11998|Ensembl:ENSG00000141510",
        band="17p13.1",
        other="cellular tumor antigen p53|hypothetical protein|Tumor Protein P53",
    ),
    gene(9606, 207, "AKT1", "AKT serine/threonine kinase 1", "PKB"),
    gene(9606, 208, "AKT2", "AKT serine/threonine kinase 2", "PKBβ"),
    gene(9606, 406911, "MIR125B1", "microRNA 125b-1", "mir-125b-1", "ncRNA"),
    gene(9606, 406991, "MIR21", kind="ncRNA"),
    gene(10090, 387140, "Mir21a", aliases="Mir21", kind="ncRNA"),
    gene(9606, 11191, "PTENP1", "PTEN pseudogene 1", kind="pseudo"),
    gene(9606, 900001, "QUIETP7", "quiet pseudogene 7", kind="pseudo"),
    gene(9606, 900002, "LOC900002", "uncharacterized LOC900002", kind="ncRNA"),
    gene(9606, 900003, "ENH1", "an enhancer", kind="biological-region"),
    gene(63221, 900004, "ND1", "NADH dehydrogenase subunit 1"),
    gene(10090, 22059, "Trp53", "transformation related protein 53", "p53"),
    gene(10090, 11651, "Akt1", "thymoma viral proto-oncogene 1"),
    gene(10090, 11652, "Akt2", "thymoma viral proto-oncogene 2"),
    gene(7955, 900005, "akt2a"),
    gene(7955, 900006, "akt2b"),
    gene(7227, 41957, "Akt1", aliases="dAkt", other="Akt1-PA"),
    gene(559292, 852457, "CDC28", tag="YBR160W"),
)
FILES = {
    "gene2pubmed": "#Format: tax_id GeneID PubMed_ID\n"
    + tsv(*((9606, 7157, pmid) for pmid in range(1, 61)), (9606, 11191, 5), (9606, 207, 1000)),
    "gene2go": tsv(
        (9606, 7157, "GO:0006915", "IDA", "involved_in", "apoptotic process", "-", "Process"),
        (9606, 7157, "GO:0006915", "IEA", "-", "apoptotic process", "-", "Process"),
        (9606, 7157, "GO:0016301", "IDA", "NOT enables", "kinase activity", "-", "Function"),
        (9606, 7157, "GO:0005575", "ND", "-", "cellular_component", "-", "Component"),
    ),
    "gene_orthologs": tsv(
        (9606, 208, "Ortholog", 10090, 11652),
        (9606, 208, "Ortholog", 7955, 900005),
        (9606, 208, "Ortholog", 7955, 900006),
        (9606, 207, "Ortholog", 7955, 900006),
    ),
    "homologene.data": tsv((1, 9606, 7157, "TP53"), (1, 10090, 22059, "Trp53")),
    "hgnc_complete_set.txt": tsv(
        ("symbol", "entrez_id", "prev_symbol", "alias_name", "gene_group", "uniprot_ids"),
        ("TP53", 7157, "", '"guardian protein|p53 antigen"', "", "P04637"),
        ("AKT1", 207, "RAC", "", "AKT kinases", ""),
        ("AKT2", 208, "", "", "AKT kinases", ""),
        ("NOID", "", "", "", "", ""),
    ),
    "entities.csv": "AKT\nAGC_family\n",
    "relations.csv": "HGNC,AKT1,isa,FPLX,AKT\nHGNC,AKT2,isa,FPLX,AKT\n"
    "FPLX,AKT,isa,FPLX,AGC_family\n",
    "grounding_map.csv": "protein kinase B,FPLX,AKT,,\nwtp53,UP,P04637,,\n",
    "extra_names.tsv": tsv(("Literature", 7157, "P53"), ("family", "-", "luciferase")),
    "cellosaurus.txt": "ID   NIH 3T3\nSY   3T3; NIH/3T3\nOX   NCBI_TaxID=10090; ! Mus musculus\n"
    "//\nID   PC-3 [Human prostate]\n//\n",
    "names.dmp": dmp(
        (9606, "Homo sapiens", "", "scientific name"),
        (9606, "human", "", "genbank common name"),
        (8353, "Xenopus", "", "scientific name"),
        (8355, "Xenopus laevis", "", "scientific name"),
        (8355, "African clawed frog", "", "genbank common name"),
        (5664, "Amanita major", "", "scientific name"),
        (500, "Mycteroperca microlepis", "", "scientific name"),
        (500, "gag", "", "genbank common name"),
        (501, "Entamoeba coli", "", "scientific name"),
        (502, "Nemo obscurus", "", "scientific name"),
        (10376, "Human herpesvirus 4", "", "scientific name"),
        (10376, "Epstein-Barr virus EBV", "", "synonym"),
    ),
    "nodes.dmp": dmp(
        (1, 1, "no rank", ""),
        (8353, 1, "genus", ""),
        (8355, 8353, "species", ""),
        *((taxon, 1, "species", "") for taxon in (9606, 5664, 500, 501, 502, 10376)),
        *((taxon + 10**6, taxon, "strain", "") for taxon in (8355, 5664, 501)),
    ),
    "sources.json": '[{"name": "Test genes", "date": "2024-01", "licence": "MIT"}]',
}


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "gene_info.gz").write_bytes(gzip.compress(GENE_INFO.encode()))
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def table(sources, tmp_path_factory):
    out = tmp_path_factory.mktemp("table")
    build_table(sources, out, taxa=[9606, 10090, 7955, 7227, 4932], exclude_pmids={"59", 60})
    return GeneTable(out)


@pytest.fixture
def gene_info_text():
    return GENE_INFO
