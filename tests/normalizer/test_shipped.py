"""The 2012 pipeline with the shipped bundle."""

import pytest

import genelink
from genelink.kb.store import GeneTable
from genelink.link.cosine import stored
from genelink.manifest import BUNDLE, read_manifest


@pytest.fixture(scope="module")
def nlp():
    return genelink.load(recognizer="dictionary", linker="cosine")


def test_the_stored_index_is_of_the_shipped_table():
    """Otherwise every run would spend seconds building its own."""
    manifest = read_manifest(BUNDLE / stored.PART, stored.PART, stored.FORMAT_VERSION)
    assert manifest.settings["table"] == stored.fingerprint(GeneTable())


@pytest.mark.parametrize(
    ("context", "gene"),
    [("an oxysterol binding protein", 114876), ("mutated in retinitis pigmentosa", 6101)],
)
def test_the_papers_example_of_an_ambiguous_name(nlp, context, gene):
    assert nlp.link("ORP-1", context)[0].id == gene


def test_genes_are_linked_and_families_and_cell_lines_are_not(nlp):
    text = "BRCA1 and the human TP53 gene repair DNA in PC-3 cells, unlike a GTP-binding protein."
    assert {gene.id for m in nlp.annotate(text).mentions for gene in m.genes} == {672, 7157}
