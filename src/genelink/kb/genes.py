"""Gather each gene's names and facts from the upstream files, and choose the genes to keep."""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from genelink.kb import readers
from genelink.kb.families import Family, famplex_families, famplex_groundings, hgnc_families
from genelink.kb.gene import PLACEHOLDER, Gene
from genelink.kb.history import final_successors
from genelink.kb.inherit import Inheritance
from genelink.kb.model import GeneType, NameKind
from genelink.kb.sources import SourceFolder
from genelink.kb.species import HUMAN, species_of, with_strains
from genelink.kb.store import GeneTable

_MAX_GENES_OF_DESIGNATION = 40
_ALIAS = int(NameKind.SYNONYM | NameKind.LITERATURE)
_EXTRA_KINDS = {str(kind.name).lower(): kind for kind in NameKind if kind != NameKind.SYMBOL}
_HGNC_NAME_COLUMNS = {
    "symbol": NameKind.SYNONYM,  # where it differs from gene_info's symbol
    "name": NameKind.OTHER_NAME,
    "alias_symbol": NameKind.SYNONYM,
    "alias_name": NameKind.OTHER_NAME,
    "prev_symbol": NameKind.FORMER,
    "prev_name": NameKind.FORMER,
}
_MICRORNA = re.compile(r"(?:[a-z]{3}-)?(?:mi[rR]|(let))-(\d+[a-z]*)(-\d+)?")


class Collected(NamedTuple):
    genes: list[Gene]
    """Those worth keeping, by ID."""
    families: list[Family]
    successors: dict[int, int]
    """By retired ID."""
    known_orthologs: Iterable[tuple[int, int]]


def collect(
    sources: SourceFolder, taxa: set[int], exclude_pmids: Container[int], base: GeneTable | None
) -> Collected:
    """The genes of `taxa` in gene_info, and all those of the `base` table."""
    genes = {
        info.gene_id: _new_gene(info)
        for path in sources.gene_info
        for info in readers.gene_info(path, with_strains(taxa))
        if info.gene_type != "biological-region" and info.symbol != "NEWENTRY"
    }
    filed_under = with_strains(taxa.union(base.table_taxa if base else ()))
    retirements = [
        retirement
        for path in sources.all("gene_history")
        for retirement in readers.gene_history(path, filed_under)
    ]
    steps = {retired.gene_id: retired.successor for retired in retirements}
    # A gene_info file that is older than gene_history still lists genes that have been retired.
    genes = {gene_id: gene for gene_id, gene in genes.items() if gene_id not in steps}
    successors = final_successors({**dict(base.history.items() if base else ()), **steps}, genes)
    inheritance = Inheritance(base, successors) if base else None
    if inheritance:
        inheritance.merge_into(genes)
    for retired in retirements:
        if gene := genes.get(successors[retired.gene_id]):
            gene.add_names([retired.symbol], NameKind.FORMER)

    families = [*_add_hgnc(genes, sources), *_add_famplex(genes, sources)]
    families += _add_extra_names(genes, sources, successors)
    _add_publications(genes, sources, filed_under, exclude_pmids)
    _add_descriptions(genes, sources, filed_under)
    _drop_boilerplate(genes.values())
    counted = {gene.taxon for gene in genes.values() if gene.publications}
    kept = [g for _, g in sorted(genes.items()) if g.inherited or _is_written_about(g, counted)]
    for gene in kept:
        if gene.gene_type == GeneType.NCRNA:
            gene.add_names(list(_microrna_names(gene.names)), NameKind.LITERATURE)
        gene.merge_respellings()
    if not inheritance:
        return Collected(kept, families, successors, ())
    families += inheritance.families()
    return Collected(kept, families, successors, inheritance.ortholog_pairs())


def _add_publications(
    genes: dict[int, Gene], sources: SourceFolder, taxa: set[int], excluded: Container[int]
) -> None:
    papers: Counter[int] = Counter()
    for path in sources.all("gene2pubmed"):
        for gene_id, pmid in readers.gene2pubmed(path, taxa):
            papers[gene_id] += pmid not in excluded
    for gene_id in papers.keys() & genes.keys():
        genes[gene_id].publications = papers[gene_id]


def _add_descriptions(genes: dict[int, Gene], sources: SourceFolder, taxa: set[int]) -> None:
    """GO terms, under the ontology's current names if it is there, and summaries."""
    ontology = {term: name for path in sources.all("go*.obo") for term, name in readers.obo(path)}
    terms: dict[int, set[str]] = defaultdict(set)
    for path in sources.all("gene2go"):
        for gene_id, term, listed_name in readers.gene2go(path, taxa):
            if gene_id in genes and (name := ontology.get(term, listed_name)):
                terms[gene_id].add(sys.intern(name))
    for gene_id, names in terms.items():
        genes[gene_id].go_terms = sorted(names)
    for path in sources.all("gene_summary"):
        for gene_id, summary in readers.gene_summary(path, taxa):
            if gene_id in genes:
                genes[gene_id].summary = summary


def _new_gene(info: readers.GeneInfo) -> Gene:
    names = {info.symbol: int(NameKind.SYMBOL)}
    taxon = species_of(info.taxon)
    gene = Gene(info.gene_id, taxon, info.symbol, info.gene_type, info.location, names)
    gene.add_names([info.authority_name, info.description], NameKind.FULL_NAME)
    gene.add_names([info.authority_symbol, *info.synonyms, info.locus_tag], NameKind.SYNONYM)
    gene.add_names(info.designations, NameKind.OTHER_NAME)
    for xref in info.xrefs:
        if xref.startswith(("HGNC:", "Ensembl:")):
            gene.xrefs.append(xref.replace("HGNC:HGNC:", "HGNC:"))
        elif xref.startswith("UniProtKB/Swiss-Prot:"):
            gene.xrefs.append("UniProt:" + xref.partition(":")[2])
    return gene


def _drop_boilerplate(genes: Collection[Gene]) -> None:
    """Drop designations that submitters pasted onto scores of genes."""

    def designations(gene: Gene) -> list[str]:
        return [name for name, kind in gene.names.items() if kind == NameKind.OTHER_NAME.value]

    uses = Counter((gene.taxon, name) for gene in genes for name in designations(gene))
    for gene in genes:
        for name in designations(gene):
            if uses[gene.taxon, name] > _MAX_GENES_OF_DESIGNATION:
                del gene.names[name]


def _is_written_about(gene: Gene, taxa_with_publications: set[int]) -> bool:
    """Whether text could name the gene. Without publication counts, its names must tell."""
    has_alias = any(kind & _ALIAS for kind in gene.names.values())
    if PLACEHOLDER.fullmatch(gene.symbol):
        if gene.gene_type == GeneType.PROTEIN_CODING:
            return any(not name.endswith("-like") for name in gene.names.keys() - {gene.symbol})
        return has_alias
    if gene.type_name in ("pseudo", "unknown"):
        return gene.publications > 0 if gene.taxon in taxa_with_publications else has_alias
    return True


def _add_hgnc(genes: dict[int, Gene], sources: SourceFolder) -> Iterator[Family]:
    """Names add up over all files; for UniProt IDs, the last file by name holds."""
    groups: dict[str, list[int]] = defaultdict(list)
    for path in sources.all("hgnc_complete_set*.t[sx][vt]"):
        for row in readers.hgnc(path):
            if not (gene := genes.get(int(row["entrez_id"]))):
                continue
            for column, kind in _HGNC_NAME_COLUMNS.items():
                names = readers.split_values(row.get(column, ""))
                gene.add_names([n for n in names if column != "name" or n not in gene.names], kind)
            if accessions := readers.split_values(row.get("uniprot_ids", "")):
                gene.xrefs = [xref for xref in gene.xrefs if not xref.startswith("UniProt:")]
                gene.xrefs += [f"UniProt:{accession}" for accession in accessions]
            for group in readers.split_values(row.get("gene_group") or row.get("gene_family", "")):
                groups[group].append(gene.gene_id)
    return hgnc_families(groups)


def _add_famplex(genes: dict[int, Gene], sources: SourceFolder) -> Iterator[Family]:
    """FamPlex's grounding map also has names of single genes, by UniProt ID or HGNC symbol."""
    human = [gene for gene in genes.values() if gene.taxon == HUMAN]
    symbols = {gene.symbol: gene.gene_id for gene in human}
    by_xref = {xref: gene.gene_id for gene in human for xref in gene.xrefs}
    grounding_map = sources.one("grounding_map.csv")
    for name, database, target in famplex_groundings(grounding_map) if grounding_map else ():
        gene_id = {"UP": by_xref.get(f"UniProt:{target}"), "HGNC": symbols.get(target)}.get(
            database
        )
        if gene_id:
            genes[gene_id].add_names([name], NameKind.LITERATURE)
    entities, relations = sources.one("entities.csv"), sources.one("relations.csv")
    return famplex_families(entities, relations, grounding_map, symbols)


def _add_extra_names(
    genes: dict[int, Gene], sources: SourceFolder, successors: Mapping[int, int]
) -> list[Family]:
    families = []
    for path in sources.all("extra_names*.tsv"):
        for kind, listed, name in readers.extra_names(path, {"family", *_EXTRA_KINDS}):
            gene_ids = [successors.get(gene_id, gene_id) for gene_id in listed]
            if kind == "family":
                families.append((name, gene_ids))
                continue
            for gene in filter(None, map(genes.get, gene_ids)):
                gene.add_names([name], _EXTRA_KINDS[kind])
    return families


def _microrna_names(names: Iterable[str]) -> Iterator[str]:
    """Authors name the mature product: hsa-mir-125b-1 is miR-125b or miR-125b-5p to them."""
    for match in filter(None, map(_MICRORNA.fullmatch, names)):
        let, number, locus = match.groups()
        stem = f"{let or 'miR'}-{number}"
        yield from (stem, stem + (locus or ""), f"{stem}-5p", f"{stem}-3p")
        if not let:
            yield from (f"microRNA-{number}", f"miRNA-{number}")
