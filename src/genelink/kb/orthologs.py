"""Groups of orthologs, with one gene of each species at most, or two of zebrafish."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import chain, combinations

from genelink.kb import readers
from genelink.kb.gene import PLACEHOLDER, Gene
from genelink.kb.model import GeneType, NameKind
from genelink.kb.sources import SourceFolder
from genelink.kb.species import HUMAN, ZEBRAFISH, with_strains


def ortholog_groups(
    genes: Sequence[Gene],
    sources: SourceFolder,
    vertebrates: Container[int],
    known: Iterable[tuple[int, int]],
) -> list[int]:
    """A group number for each gene, counted from 0 in order of first appearance.

    Pairs are joined source by source, unless that would put paralogs together. After those
    `known` from an earlier table, namesakes come first: sequence pairs mouse Ccl2 with human
    CCL13, but authors mean the counterpart of CCL2.
    """
    rows = {gene.gene_id: row for row, gene in enumerate(genes)}
    members = [[row] for row in range(len(genes))]
    taxa = with_strains({gene.taxon for gene in genes})
    for first, second in chain(
        known,
        _unambiguous_pairs(_namesakes(genes, vertebrates)),
        *(readers.gene_orthologs(path, taxa) for path in sources.all("gene_orthologs")),
        _unambiguous_pairs(_homologene_sets(sources, genes, rows)),
    ):
        if first not in rows or second not in rows or members[rows[first]] is members[rows[second]]:
            continue
        joined = sorted({*members[rows[first]], *members[rows[second]]})
        copies = Counter(genes[row].taxon for row in joined)
        if all(count <= (2 if taxon == ZEBRAFISH else 1) for taxon, count in copies.items()):
            for row in joined:
                members[row] = joined
    numbers: dict[int, int] = {}
    return [numbers.setdefault(group[0], len(numbers)) for group in members]


def follows_human_nomenclature(genes: Sequence[Gene], taxon: int) -> bool:
    """Whether most of a species' proteins have human symbols, as only vertebrates' do."""

    def symbols(wanted: int) -> set[str]:
        coding = (g for g in genes if g.taxon == wanted and g.gene_type == GeneType.PROTEIN_CODING)
        return {gene.symbol.upper() for gene in coding if not PLACEHOLDER.fullmatch(gene.symbol)}

    own = symbols(taxon)
    return 2 * len(own & symbols(HUMAN)) > len(own)


def _homologene_sets(
    sources: SourceFolder, genes: Sequence[Gene], rows: dict[int, int]
) -> Iterable[list[Gene]]:
    sets: dict[int, list[Gene]] = defaultdict(list)
    for path in sources.all("homologene.data"):
        for number, gene_id in readers.homologene(path):
            if gene_id in rows:
                sets[number].append(genes[rows[gene_id]])
    return sets.values()


def _namesakes(genes: Sequence[Gene], vertebrates: Container[int]) -> Iterable[list[Gene]]:
    """Vertebrate nomenclature gives orthologs one symbol.

    Ortholog files list few RNA genes, so for those a synonym counts too: Mir21a was Mir21.
    """
    by_symbol: dict[str, list[Gene]] = defaultdict(list)
    by_synonym: dict[str, list[Gene]] = defaultdict(list)
    for gene in genes:
        if gene.taxon not in vertebrates:
            continue
        by_symbol[gene.symbol.upper()].append(gene)
        if gene.gene_type == GeneType.NCRNA:
            for name, kind in gene.names.items():
                if kind & NameKind.SYNONYM:
                    by_synonym[name.upper()].append(gene)
    renamed = (
        [gene for gene in by_symbol[name] if gene.gene_type == GeneType.NCRNA] + others
        for name, others in by_synonym.items()
        if name in by_symbol
    )
    return chain(by_symbol.values(), renamed)


def _unambiguous_pairs(sets: Iterable[list[Gene]]) -> Iterator[tuple[int, int]]:
    """Pairs among the genes that are their species' only one in a set."""
    for related in sets:
        copies = Counter(gene.taxon for gene in related)
        yield from combinations([gene.gene_id for gene in related if copies[gene.taxon] == 1], 2)
