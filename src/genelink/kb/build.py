"""Compile a folder of upstream files into a gene table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import marisa_trie
import numpy as np

from genelink.errors import InputError
from genelink.kb import readers
from genelink.kb.arrays import Ragged, Strings, save_array, save_trie
from genelink.kb.bm25 import Bm25Index
from genelink.kb.cell_lines import cell_line_keys
from genelink.kb.families import Family
from genelink.kb.gene import Gene
from genelink.kb.genes import collect
from genelink.kb.history import History
from genelink.kb.model import FORMAT_VERSION, PART, KeyFlag, NameKind
from genelink.kb.orthologs import follows_human_nomenclature, ortholog_groups
from genelink.kb.sources import SourceFolder
from genelink.kb.species import MAIN_TAXA, species_of
from genelink.kb.store import GeneTable
from genelink.kb.taxonomy import Taxonomy
from genelink.kb.terms import TermIndex
from genelink.manifest import check_replaceable, replacing_folder, write_manifest
from genelink.text.keys import bag_key, name_key

WELL_KNOWN_PUBLICATIONS = 50
_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z][a-z]{5,}")


def build_table(
    sources: Path,
    out: Path,
    *,
    taxa: Iterable[int] | None = None,
    exclude_pmids: Iterable[int | str] = frozenset(),
    base: GeneTable | None = None,
) -> None:
    """Write a gene table to `out`, replacing an older table there only once all has gone well.

    Only gene_info is required. `taxa` defaults to the model species and any species that has a
    gene_info file of its own. Papers in `exclude_pmids` don't count as publications. Whatever a
    `base` table holds is kept, unless the sources say otherwise.
    """
    folder = SourceFolder(sources)
    check_replaceable(out, PART)
    if taxa is None:
        wanted = folder.default_taxa().union(base.table_taxa if base else ())
    else:
        wanted = {species_of(taxon) for taxon in taxa}
    excluded = frozenset(map(int, exclude_pmids))
    genes, families, successors, known = collect(folder, wanted, excluded, base)
    present = {gene.taxon for gene in genes}
    if not genes or (taxa is not None and wanted - present):
        missing = ", ".join(map(str, sorted(wanted - present)))
        raise InputError(f"The gene_info files in {sources} hold no gene of the taxa {missing}.")
    taxonomy = Taxonomy(folder, present, base)
    groups = ortholog_groups(genes, folder, _vertebrates(present, genes, taxonomy), known)
    cell_lines = dict(base.cell_lines() if base else ()) | cell_line_keys(
        line for path in folder.all("cellosaurus.txt") for line in readers.cellosaurus(path)
    )
    with replacing_folder(out) as new:
        _write_genes(new, genes, groups)
        _write_names(new, genes, groups, families, taxonomy, cell_lines)
        History.save(new, successors)
        credits = dict.fromkeys([*folder.credits(), *(base.manifest.sources if base else ())])
        settings = {"taxa": sorted(present), "excluded_pmids": len(excluded)}
        write_manifest(new, PART, FORMAT_VERSION, credits, **settings)


def _vertebrates(taxa: set[int], genes: Sequence[Gene], taxonomy: Taxonomy) -> set[int]:
    answers = {taxon: taxonomy.is_vertebrate(taxon) for taxon in taxa}
    return {
        taxon
        for taxon, answer in answers.items()
        if answer or (answer is None and follows_human_nomenclature(genes, taxon))
    }


def _write_genes(out: Path, genes: Sequence[Gene], groups: list[int]) -> None:
    publications = np.array([gene.publications for gene in genes])
    most = np.zeros(max(groups) + 1, np.int64)
    np.maximum.at(most, groups, publications)
    save_array(out, "ids", [gene.gene_id for gene in genes], np.int32)
    save_array(out, "taxa", [gene.taxon for gene in genes], np.int32)
    save_array(out, "groups", groups, np.int32)
    save_array(out, "publications", publications, np.int32)
    save_array(out, "group_publications", most[groups], np.int32)
    np.save(out / "group_fame.npy", np.log1p(most).astype(np.float16))
    save_array(out, "gene_types", [gene.gene_type for gene in genes], np.uint8)
    Ragged.save_inverse(out, "group_rows", groups, len(most))
    Strings.save(out, "locations", (gene.location for gene in genes))
    Strings.save(out, "xrefs", (" ".join(dict.fromkeys(gene.xrefs)) for gene in genes))
    if any(gene.summary for gene in genes):
        Strings.save(out, "summaries", (gene.summary for gene in genes))
    terms = sorted({term for gene in genes for term in gene.go_terms})
    numbers = {term: number for number, term in enumerate(terms)}
    Strings.save(out, "go_names", terms)
    Ragged.save(out, "gene_go", [sorted({numbers[t] for t in gene.go_terms}) for gene in genes])


def _write_names(
    out: Path,
    genes: Sequence[Gene],
    groups: list[int],
    families: list[Family],
    taxonomy: Taxonomy,
    cell_lines: dict[str, tuple[str, int]],
) -> None:
    # Orthologs are stored side by side, where their nearly equal names compress best.
    order = np.argsort(groups, kind="stable").tolist()
    entries = [(row, name, kind) for row in order for name, kind in genes[row].names.items()]
    rows, names, kinds = zip(*entries, strict=True)
    save_array(out, "name_rows", rows)
    save_array(out, "name_kinds", kinds)
    Strings.save(out, "names", names)
    save_array(out, "first_names", np.unique(rows, return_index=True)[1])

    key_of = {name: name_key(name) for name in set(names)}
    members = _family_rows(families, genes)
    species = taxonomy.species_keys()
    keys = save_trie(out, "keys", {*key_of.values(), *members, *cell_lines, *species} - {""})
    key_ids = _write_index(out, "key_names", keys, names, key_of)
    flags = np.zeros(len(keys) + 1, np.uint8)
    np.bitwise_or.at(
        flags, key_ids, [_flags(genes[row], name, kind) for row, name, kind in entries]
    )

    def by_key_id(name: str, found: Iterable[str], flag: KeyFlag) -> list[str]:
        ordered = sorted(found, key=keys.key_id)
        ids = [keys[key] for key in ordered]
        flags[ids] |= int(flag)
        save_array(out, f"{name}_keys", ids)
        return ordered

    ordered = by_key_id("family", members, KeyFlag.FAMILY)
    Ragged.save(out, "family_rows", [sorted(members[key]) for key in ordered])
    ordered = by_key_id("cell_line", cell_lines, KeyFlag.CELL_LINE)
    Strings.save(out, "cell_line_names", (cell_lines[key][0] for key in ordered))
    save_array(out, "cell_line_taxa", [cell_lines[key][1] for key in ordered])
    ordered = by_key_id("species", species, KeyFlag.SPECIES)
    save_array(out, "species_taxa", [species[key][0] for key in ordered])
    save_array(out, "species_forms", [species[key][1] for key in ordered])
    save_array(out, "key_flags", flags[:-1], np.uint8)
    named = sorted({taxon for taxon, _ in species.values()})
    save_array(out, "named_taxa", named)
    Strings.save(out, "taxon_names", map(taxonomy.scientific_name, named))

    bag_of = {name: bag_key(name) for name in key_of}
    bags = save_trie(out, "bags", set(bag_of.values()) - {""})
    _write_index(out, "bag_names", bags, names, bag_of)
    Bm25Index.build(bags.restore_key(bag).split() for bag in range(len(bags))).save(out / "bm25")
    TermIndex.save(out, ((groups[row], bag_of[name]) for row, name, _ in entries))


def _write_index(
    out: Path, name: str, trie: marisa_trie.Trie, names: Sequence[str], key_of: dict[str, str]
) -> list[int]:
    """Save each key's names. Those with an empty key go under one ID past the trie's last."""
    ids = [trie.get(key_of[name], len(trie)) for name in names]
    Ragged.save_inverse(out, name, ids, len(trie) + 1)
    return ids


def _family_rows(families: list[Family], genes: Sequence[Gene]) -> dict[str, set[int]]:
    rows = {gene.gene_id: row for row, gene in enumerate(genes)}
    members: dict[str, set[int]] = defaultdict(set)
    for name, gene_ids in families:
        if key := name_key(name):
            members[key].update(rows[gene_id] for gene_id in gene_ids if gene_id in rows)
    return members


def _flags(gene: Gene, name: str, kind: int) -> int:
    if gene.taxon not in MAIN_TAXA:
        flag = KeyFlag.OTHER_SPECIES
    elif kind & NameKind.SYMBOL.value:
        flag = KeyFlag.SYMBOL
    elif _WORD.search(name) or name.count(" ") > 1:
        flag = KeyFlag.LONG_NAME
    else:
        flag = KeyFlag.SYNONYM
    well_known = gene.publications >= WELL_KNOWN_PUBLICATIONS
    return flag.value | (KeyFlag.WELL_KNOWN.value if well_known else 0)
