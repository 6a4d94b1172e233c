"""Gather each gene's names and facts from the upstream files, and choose the genes to keep."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import dataclass, field

from genelink.kb import readers
from genelink.kb.families import Family, famplex_families, famplex_groundings, hgnc_families
from genelink.kb.model import GeneType, NameKind
from genelink.kb.sources import SourceFolder
from genelink.kb.species import HUMAN, STRAINS, species_of

MAX_NAME_LENGTH = 120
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
_PLACEHOLDER = re.compile(
    r"""
    (LOC|MGC|RGD|ECK|IMAGE:|ENS[A-Z]*G|OTTMUSG)\d{4,} | LOC\d+ | (Gm|EG)\d{4,}  # serial numbers
    | [0-9A-Z]\d{6}[A-Z]\d\dRik\d? | [A-Z]{2}\d{6} | DKFZ[pP]\w+  # clones and ESTs
    | (si|zgc|wu|im|sb|id|gb|zmp|anon-\w+|BcDNA|BEST|EG|EP|CELE)[:_].* | f[a-z]\d\d[a-h]\d\d
    | Dmel[\\_].* | CT\d{5}
    | (?i: (putative\ |conserved\ )?(uncharacteri[sz]ed|hypothetical|unnamed|novel)
        \ (protein|gene|transcript|LOC\d+)\b.*
      | (predicted\ (pseudo)?gene|riken\ cdna|expressed\ sequence|cdna\ sequence|dna\ segment)\b.*
      | .*\ gene\ product\ from\ transcript\ .* | (pseudo|protein|ncRNA|tRNA|pseudogene) )
    """,
    re.VERBOSE,
)
_FLY = 7227
_FLY_ISOFORM = re.compile(r"\S+-P[A-Z]{1,2}")
_MICRORNA = re.compile(r"(?:[a-z]{3}-)?(?:mi[rR]|(let))-(\d+[a-z]*)(-\d+)?")


@dataclass(slots=True)
class Gene:
    gene_id: int
    taxon: int
    symbol: str
    type_name: str
    location: str
    names: dict[str, int]  # NameKind bits by spelling; the symbol comes first
    xrefs: list[str] = field(default_factory=list)
    go_terms: list[str] = field(default_factory=list)
    publications: int = 0

    def add_names(self, names: Iterable[str], kind: NameKind) -> None:
        bits = int(kind)
        for spelling in names:
            name = " ".join(spelling.split())
            if not name or (name == self.symbol and kind != NameKind.FULL_NAME):
                continue
            if self.taxon == _FLY and _FLY_ISOFORM.fullmatch(name):
                continue
            too_long = len(name) > MAX_NAME_LENGTH and kind != NameKind.FULL_NAME
            if not too_long and not _PLACEHOLDER.fullmatch(name):
                self.names[name] = self.names.get(name, 0) | bits

    def merge_respellings(self) -> None:
        """Keep one spelling of a long name. In short ones, letter case is evidence."""
        first: dict[str, str] = {}
        for name in [name for name in self.names if " " in name]:
            if (kept := first.setdefault(name.lower().replace("-", " "), name)) != name:
                self.names[kept] |= self.names.pop(name)

    @property
    def gene_type(self) -> GeneType:
        if self.type_name.endswith("RNA"):
            return GeneType.NCRNA
        known = {"protein-coding": GeneType.PROTEIN_CODING, "pseudo": GeneType.PSEUDO}
        return known.get(self.type_name, GeneType.OTHER)


def collect(
    sources: SourceFolder, taxa: set[int], exclude_pmids: Container[int]
) -> tuple[list[Gene], list[Family]]:
    """The genes worth keeping, by ID, and the families with their members' IDs."""
    filed_under = taxa | {strain for strain, species in STRAINS.items() if species in taxa}
    genes = {
        info.gene_id: _new_gene(info)
        for path in sources.gene_info
        for info in readers.gene_info(path, filed_under)
        if info.gene_type != "biological-region" and info.symbol != "NEWENTRY"
    }
    families = [*_add_hgnc(genes, sources), *_add_famplex(genes, sources)]
    families += _add_extra_names(genes, sources)
    for path in sources.all("gene2pubmed"):
        for gene_id, pmid in readers.gene2pubmed(path, filed_under):
            if gene_id in genes and pmid not in exclude_pmids:
                genes[gene_id].publications += 1
    for path in sources.all("gene2go"):
        for gene_id, term in readers.gene2go(path, filed_under):
            if gene_id in genes:
                genes[gene_id].go_terms.append(term)
    _drop_boilerplate(genes.values())
    counted = {gene.taxon for gene in genes.values() if gene.publications}
    kept = [gene for _, gene in sorted(genes.items()) if _is_written_about(gene, counted)]
    for gene in kept:
        if gene.gene_type == GeneType.NCRNA:
            gene.add_names(list(_microrna_names(gene.names)), NameKind.LITERATURE)
        gene.merge_respellings()
    return kept, families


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
    if _PLACEHOLDER.fullmatch(gene.symbol):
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


def _add_extra_names(genes: dict[int, Gene], sources: SourceFolder) -> list[Family]:
    families = []
    for path in sources.all("extra_names*.tsv"):
        for kind, gene_ids, name in readers.extra_names(path, {"family", *_EXTRA_KINDS}):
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
