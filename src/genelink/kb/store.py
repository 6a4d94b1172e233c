"""The gene table as it is read at run time: memory-mapped, and indexed by name."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from genelink.errors import UsageError
from genelink.kb.arrays import Ragged, Strings, load_array, load_trie
from genelink.kb.bm25 import Bm25Index
from genelink.kb.history import History
from genelink.kb.model import (
    FORMAT_VERSION,
    PART,
    GeneType,
    KeyFlag,
    NameEntry,
    NameKind,
    SpeciesForm,
)
from genelink.kb.species import MODEL_SPECIES, NICKNAMES, species_of
from genelink.kb.terms import TermIndex
from genelink.manifest import BUNDLE, fingerprint, read_manifest
from genelink.ragged import Array
from genelink.text.keys import bag_key, name_key

__all__ = ["GeneTable", "GeneType", "KeyFlag", "NameEntry", "NameKind", "SpeciesForm"]

_FULL_NAME = NameKind.FULL_NAME.value
_TYPED_SPECIES = NICKNAMES | {
    name_key(name): taxon for taxon, species in MODEL_SPECIES.items() for name in species.aliases
}


class GeneTable:
    """Genes with their names, and the names of families, cell lines and species.

    A row is a gene's index in the arrays, which are sorted by gene ID. A key is a `name_key`,
    and a bag is a `bag_key`. Names are numbered gene by gene, and `name` gives a number's text.
    """

    def __init__(self, folder: Path = BUNDLE / PART) -> None:
        self.manifest = read_manifest(folder, PART, FORMAT_VERSION)
        self.fingerprint = fingerprint(folder)
        self.table_taxa: tuple[int, ...] = tuple(self.manifest.settings["taxa"])
        self.ids = load_array(folder, "ids")
        self.taxa = load_array(folder, "taxa")
        self.groups = load_array(folder, "groups")
        self.publications = load_array(folder, "publications")
        self.group_publications = load_array(folder, "group_publications")
        self.group_fame = load_array(folder, "group_fame")
        """By group number, log(1 + publications) of its best-known gene."""
        self.terms = TermIndex(folder, len(self.group_fame))
        self.gene_types = load_array(folder, "gene_types")
        self.keys = load_trie(folder, "keys")
        self.key_flags = load_array(folder, "key_flags")
        self.history = History(folder)

        def numbers(name: str) -> memoryview:
            return load_array(folder, name).data

        self._ids = self.ids.data
        self._key_flags = self.key_flags.data
        self._group_rows = Ragged(folder, "group_rows")
        self._locations = Strings(folder, "locations")
        self._xrefs = Strings(folder, "xrefs")
        self._gene_go = Ragged(folder, "gene_go")
        self._go_names = Strings(folder, "go_names")
        has_summaries = "summaries.npy" in self.manifest.files
        self._summaries = Strings(folder, "summaries") if has_summaries else None
        self.name = Strings(folder, "names").__getitem__
        self.name_rows = numbers("name_rows")
        self.name_kinds = numbers("name_kinds")
        self.first_names = numbers("first_names")
        self._key_names = Ragged(folder, "key_names")
        self._bags = load_trie(folder, "bags")
        self._bag_names = Ragged(folder, "bag_names")
        self._bm25 = Bm25Index.open(folder / "bm25")
        self._family_keys = numbers("family_keys")
        self._family_rows = Ragged(folder, "family_rows")
        self._cell_line_keys = numbers("cell_line_keys")
        self._cell_line_names = Strings(folder, "cell_line_names")
        self._cell_line_taxa = numbers("cell_line_taxa")
        self._species_keys = numbers("species_keys")
        self._species_taxa = numbers("species_taxa")
        self._species_forms = numbers("species_forms")
        self._named_taxa = numbers("named_taxa")
        self._taxon_names = Strings(folder, "taxon_names")

    def __len__(self) -> int:
        return len(self.ids)

    def row(self, gene_id: int) -> int | None:
        return _position(self._ids, gene_id)

    def symbol(self, row: int) -> str:
        return self.name(self.first_names[row])

    def full_name(self, row: int) -> str:
        """The official name or description, or "" if the sources give none."""
        number = self.lead_name_number(row)
        return self.name(number) if self.name_kinds[number] & _FULL_NAME else ""

    def lead_name_number(self, row: int) -> int:
        """The number of a gene's full name or, if it has none, of its symbol."""
        for number in self._name_numbers(row):
            if self.name_kinds[number] & _FULL_NAME:
                return number
        return self.first_names[row]

    def location(self, row: int) -> str:
        """The map location, such as "17p13.1", or else the chromosome, or ""."""
        return self._locations[row]

    def names(self, row: int) -> list[NameEntry]:
        """All of a gene's names, its symbol first."""
        return self._entries(self._name_numbers(row))

    def go_terms(self, row: int) -> list[str]:
        return [self._go_names[term] for term in self._gene_go[row]]

    def summary(self, row: int) -> str:
        """NCBI's summary of the gene, or "" if the table has none."""
        return "" if self._summaries is None else self._summaries[row]

    def prefixed_xrefs(self, row: int) -> list[str]:
        """As in "HGNC:11998" and "UniProt:P04637"."""
        return self._xrefs[row].split()

    def xrefs(self, row: int) -> dict[str, list[str]]:
        """IDs under "HGNC", "UniProt" and "Ensembl", for those that the gene has."""
        found: dict[str, list[str]] = {}
        for xref in self.prefixed_xrefs(row):
            database, _, identifier = xref.partition(":")
            found.setdefault(database, []).append(xref if database == "HGNC" else identifier)
        return found

    def orthologs(self, row: int) -> Array:
        """The rows in a gene's ortholog group, its own included."""
        return self.group_rows(self.groups.item(row))

    def group_rows(self, group: int) -> Array:
        return self._group_rows.array(group)

    def flags(self, key: str) -> int:
        """A key's KeyFlag bits, or 0."""
        key_id = self.keys.get(key)
        return 0 if key_id is None else self._key_flags[key_id]

    def begins_key(self, prefix: str) -> bool:
        return any(self.keys.iterkeys(prefix))

    def key_names(self, key: str) -> Sequence[int]:
        """The numbers of the names that have this key, ascending."""
        key_id = self.keys.get(key)
        return () if key_id is None else self._key_names[key_id]

    def bag_names(self, bag: str) -> Sequence[int]:
        bag_id = self._bags.get(bag)
        return () if bag_id is None else self._bag_names[bag_id]

    def exact(self, key: str) -> list[NameEntry]:
        return self._entries(self.key_names(key))

    def by_bag(self, bag: str) -> list[NameEntry]:
        return self._entries(self.bag_names(bag))

    def has_name(self, name: str) -> bool:
        """Whether some gene has this name, in any spelling or word order."""
        return bool(self.key_names(name_key(name)) or self.bag_names(bag_key(name)))

    def search(self, terms: Sequence[str], limit: int) -> list[tuple[str, float]]:
        """The bags that best match some `name_terms`, with their BM25 scores."""
        found = self._bm25.search(terms, limit)
        return [(self._bags.restore_key(bag), score) for bag, score in found]

    def family_members(self, key: str) -> list[int]:
        at = _position(self._family_keys, self.keys.get(key))
        return [] if at is None else list(self._family_rows[at])

    def families(self) -> Iterator[tuple[str, list[int]]]:
        """Each family's key and its members' rows."""
        for at, key in enumerate(map(self.keys.restore_key, self._family_keys)):
            yield key, list(self._family_rows[at])

    def cell_lines(self) -> Iterator[tuple[str, tuple[str, int]]]:
        """Each cell line's key, with what `cell_line` gives for it."""
        for at, key in enumerate(map(self.keys.restore_key, self._cell_line_keys)):
            yield key, (self._cell_line_names[at], self._cell_line_taxa[at])

    def species_keys(self) -> Iterator[tuple[str, tuple[int, SpeciesForm]]]:
        """The key of each organism's name, with its taxon and form."""
        for at, key in enumerate(map(self.keys.restore_key, self._species_keys)):
            yield key, (self._species_taxa[at], SpeciesForm(self._species_forms[at]))

    def cell_line(self, key: str) -> tuple[str, int] | None:
        """A cell line's spelling and its taxon of origin, which is 0 if unknown."""
        at = _position(self._cell_line_keys, self.keys.get(key))
        return None if at is None else (self._cell_line_names[at], self._cell_line_taxa[at])

    def species(self, key: str) -> int | None:
        """The taxon of an organism's name, whether or not the table has its genes."""
        at = _position(self._species_keys, self.keys.get(key))
        return None if at is None else self._species_taxa[at]

    def species_form(self, key: str) -> SpeciesForm | None:
        at = _position(self._species_keys, self.keys.get(key))
        return None if at is None else SpeciesForm(self._species_forms[at])

    def taxon_name(self, taxon: int) -> str:
        """The scientific name, or "taxon N" if the table has none."""
        at = _position(self._named_taxa, species_of(taxon))
        return f"taxon {taxon}" if at is None else self._taxon_names[at]

    def find_taxon(self, typed: str) -> int | None:
        """The species of a name or taxon ID, whether or not the table has its genes."""
        key = name_key(typed)
        number = int(key) if typed.isdecimal() and 0 < len(key) < 10 else None
        taxon = number or _TYPED_SPECIES.get(key) or self.species(key)
        return taxon and species_of(taxon)

    def resolve_species(self, names: Iterable[str | int]) -> frozenset[int]:
        """The table's taxa for names or taxon IDs as users type them."""
        taxa = set()
        for name in names:
            typed = str(name).strip()
            taxon = self.find_taxon(typed)
            if taxon is None or taxon not in self.table_taxa:
                problem = "Unknown species" if taxon is None else "The gene table has no genes of"
                choices = ", ".join(map(self._describe, self.table_taxa))
                raise UsageError(
                    f"{problem} {typed!r}. Choose from: {choices}. `genelink kb` adds others."
                )
            taxa.add(taxon)
        return frozenset(taxa)

    def _describe(self, taxon: int) -> str:
        model = MODEL_SPECIES.get(taxon)
        return f"{model.aliases[0] if model else self.taxon_name(taxon)} ({taxon})"

    def _name_numbers(self, row: int) -> Iterator[int]:
        for number in range(self.first_names[row], len(self.name_rows)):
            if self.name_rows[number] != row:
                return
            yield number

    def _entries(self, numbers: Iterable[int]) -> list[NameEntry]:
        return [NameEntry(self.name_rows[n], self.name(n), self.name_kinds[n]) for n in numbers]


def _position(ascending: memoryview, value: int | None) -> int | None:
    if value is None:
        return None
    at = bisect_left(ascending, value)
    return at if at < len(ascending) and ascending[at] == value else None
