"""The readers against samples of the real upstream files."""

import pytest

from genelink.kb import readers


@pytest.fixture
def samples(data_dir):
    return data_dir / "knowledge" / "samples"


def test_gene_info(samples):
    gene = next(readers.gene_info(samples / "gene_info.sample"))
    assert (gene.taxon, gene.gene_id, gene.symbol, gene.locus_tag) == (9606, 25, "ABL1", "")
    assert "c-ABL" in gene.synonyms
    assert gene.location == "9q34.12"


def test_gene2pubmed_with_the_old_header_or_none(samples):
    old = readers.gene2pubmed(samples / "gene2pubmed.oldheader.sample", {9})
    assert list(old) == [(1246500, 9873079)]
    assert next(readers.gene2pubmed(samples / "gene2pubmed.sample", {34}))[0] == 4126706


def test_gene2go(samples):
    annotations = readers.gene2go(samples / "gene2go.sample.gz", {9606})
    assert (2683, "GO:0005794", "Golgi apparatus") in annotations


def test_homologene(samples):
    assert next(readers.homologene(samples / "homologene.data.sample")) == (3, 34)


def test_taxon_names(samples):
    assert (2, "Bacteria", "scientific name") in readers.taxon_names(samples / "names.dmp.sample")


def test_cellosaurus(samples):
    line = next(readers.cellosaurus(samples / "cellosaurus.sample.txt"))
    assert (line.name, line.taxon, line.references) == ("18a", 9606, 3)
    assert "iPS-18a" in line.synonyms
