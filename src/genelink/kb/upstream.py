"""Where the upstream files are published."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from genelink.kb.species import HUMAN

_NCBI = "ftp.ncbi.nlm.nih.gov"
_GENE = f"{_NCBI}/gene/DATA"
_FREE = "public domain"
# NCBI keeps a gene_info file for each of these species. All others share the whole one.
_SPECIES_FILES = {
    HUMAN: "Mammalia/Homo_sapiens",
    10090: "Mammalia/Mus_musculus",
    10116: "Mammalia/Rattus_norvegicus",
    9913: "Mammalia/Bos_taurus",
    9823: "Mammalia/Sus_scrofa",
    9615: "Mammalia/Canis_familiaris",
    7955: "Non-mammalian_vertebrates/Danio_rerio",
    9031: "Non-mammalian_vertebrates/Gallus_gallus",
    8355: "Non-mammalian_vertebrates/Xenopus_laevis",
    8364: "Non-mammalian_vertebrates/Xenopus_tropicalis",
    7227: "Invertebrates/Drosophila_melanogaster",
    6239: "Invertebrates/Caenorhabditis_elegans",
    4932: "Fungi/Saccharomyces_cerevisiae",
    4896: "Fungi/All_Fungi",
    3702: "Plants/Arabidopsis_thaliana",
    562: "Archaea_Bacteria/Escherichia_coli_str._K-12_substr._MG1655",
}


class Remote(NamedTuple):
    publisher: str
    address: str
    """Host and path."""
    licence: str
    taxa: tuple[int, ...] = ()
    """The species that a gene_info file is wanted for."""
    members: tuple[str, ...] = ()
    """The files to take from an archive."""

    @property
    def file(self) -> str:
        return self.address.rpartition("/")[2]

    @property
    def name(self) -> str:
        return f"{self.publisher}: {self.file}"


_ABOUT_ALL_SPECIES = (
    *(
        Remote("NCBI Gene", f"{_GENE}/{name}.gz", _FREE)
        for name in ("gene_history", "gene_orthologs", "gene_summary", "gene2pubmed", "gene2go")
    ),
    Remote("Gene Ontology", "current.geneontology.org/ontology/go-basic.obo", "CC BY 4.0"),
    Remote(
        "NCBI Taxonomy",
        f"{_NCBI}/pub/taxonomy/taxdump.tar.gz",
        _FREE,
        members=("names.dmp", "nodes.dmp"),
    ),
    Remote(
        "HGNC",
        "storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt",
        "CC0 1.0",
    ),
    Remote("Cellosaurus", "ftp.expasy.org/databases/cellosaurus/cellosaurus.txt", "CC BY 4.0"),
)


def remotes(taxa: Set[int]) -> list[Remote]:
    """The files that a table of these species is built from."""
    files = [("gene_info", tuple(sorted(taxa)))]
    if taxa <= _SPECIES_FILES.keys():
        files = [(f"GENE_INFO/{_SPECIES_FILES[t]}.gene_info", (t,)) for t in sorted(taxa)]
    own = [Remote("NCBI Gene", f"{_GENE}/{path}.gz", _FREE, wanted) for path, wanted in files]
    return [*own, *_ABOUT_ALL_SPECIES]
