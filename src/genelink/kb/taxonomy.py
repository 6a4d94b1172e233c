"""Choose, from NCBI Taxonomy, the species names that running text is likely to use."""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

from genelink.kb import readers
from genelink.kb.model import SpeciesForm
from genelink.kb.sources import SourceFolder
from genelink.kb.species import MODEL_SPECIES, abbreviate, species_of
from genelink.kb.store import GeneTable
from genelink.text.keys import name_key

_VERTEBRATES, _MAMMALS, _VIRUSES = 7742, 40674, 10239
_FORMS = {
    "scientific name": SpeciesForm.SCIENTIFIC,
    "synonym": SpeciesForm.SCIENTIFIC,
    "genbank synonym": SpeciesForm.SCIENTIFIC,
    "equivalent name": SpeciesForm.SCIENTIFIC,
    "anamorph": SpeciesForm.SCIENTIFIC,
    "genbank anamorph": SpeciesForm.SCIENTIFIC,
    "teleomorph": SpeciesForm.SCIENTIFIC,
    "common name": SpeciesForm.COMMON,
    "genbank common name": SpeciesForm.COMMON,
    "acronym": SpeciesForm.ACRONYM,
    "genbank acronym": SpeciesForm.ACRONYM,
}
_BINOMIAL = re.compile(r"[A-Z][a-z]+ [a-z]{3,}")
_TRINOMIAL = re.compile(r"[A-Z][a-z]+( [a-z]{3,}){1,2}")
_UNIDENTIFIED = re.compile(r"\b(sp\.|uncultured|unidentified|unclassified|[Vv]ector|synthetic)")
_TRAILING_ACRONYM = re.compile(r"virus \(?([A-Z]{2,}V)\)?$")  # "Epstein-Barr virus EBV"
# The taxonomy counts no papers. Attention shows in other names, recorded misspellings included,
# and more so in strains, which get a taxon when they are sequenced.
_STUDIED, _PROMINENT = 2, 4
_MIN_GENUS_LENGTH = 5  # Homo, Mus, Sus and Bos are also prefixes and gene symbols
_MAX_NAME_LENGTH = 50
_MAX_SHORT_NAME = 4


class Taxonomy:
    """Without names.dmp and nodes.dmp, it knows the model species and those of a `base` table."""

    def __init__(self, sources: SourceFolder, table_taxa: set[int], base: GeneTable | None) -> None:
        self._base = base
        self._table_taxa = table_taxa
        self._parents: dict[int, int] = {}
        self._ranks: dict[int, str] = {}
        self._attention: Counter[int] = Counter()
        self._names: dict[int, list[tuple[str, SpeciesForm]]] = defaultdict(list)
        self._preferred: set[str] = set()
        self.scientific_names = {t: base.taxon_name(t) for t in table_taxa} if base else {}
        self.scientific_names |= sources.species_names()
        self.scientific_names |= {t: s.scientific_name for t, s in MODEL_SPECIES.items()}
        for path in sources.all("nodes.dmp"):
            for taxon, parent, rank in readers.taxon_nodes(path):
                self._parents[taxon] = parent
                self._ranks[taxon] = sys.intern(rank)
        for taxon, rank in self._ranks.items():
            if rank in ("no rank", "strain") and (species := self._above(taxon, "species")):
                self._attention[species] += _PROMINENT
        for path in sources.all("names.dmp"):
            for taxon, name, name_class in readers.taxon_names(path):
                self._add_name(taxon, name, name_class)

    def _add_name(self, taxon: int, name: str, name_class: str) -> None:
        if name_class == "scientific name":
            self.scientific_names[taxon] = name
        elif name_class == "misspelling":
            self._attention[taxon] += 1
        elif name_class in _FORMS:
            self._attention[taxon] += 1
            self._names[taxon].append((name, _FORMS[name_class]))
            if name_class == "genbank common name":
                self._preferred.add(name)
            if acronym := _TRAILING_ACRONYM.search(name):
                self._names[taxon].append((acronym[1], SpeciesForm.ACRONYM))

    def _above(self, taxon: int, rank: str) -> int | None:
        return next((t for t in self._lineage(taxon) if self._ranks.get(t) == rank), None)

    def _lineage(self, taxon: int) -> list[int]:
        lineage = [taxon]
        while (parent := self._parents.get(lineage[-1], taxon)) not in lineage:
            lineage.append(parent)
        return lineage

    def scientific_name(self, taxon: int) -> str:
        if taxon in self.scientific_names or not self._base:
            return self.scientific_names[taxon]
        return self._base.taxon_name(taxon)

    def is_vertebrate(self, taxon: int) -> bool | None:
        """None if the species' lineage is unknown."""
        if taxon in MODEL_SPECIES:
            return MODEL_SPECIES[taxon].vertebrate
        return _VERTEBRATES in self._lineage(taxon) if taxon in self._parents else None

    def species_keys(self) -> dict[str, tuple[int, SpeciesForm]]:
        """Taxon and form by name key. A shared name goes to the best-known organism."""
        known = self._table_taxa | MODEL_SPECIES.keys()
        taxa = [t for t in self.scientific_names if t in known or self._is_likely(t)]
        taxa.sort(
            key=lambda t: (t not in known, self._ranks.get(t) != "species", -self._attention[t], t)
        )
        keys: dict[str, tuple[int, SpeciesForm]] = {}
        for taxon in taxa:
            # A strain or subspecies of one of the table's species stands for that species.
            species = next((t for t in self._lineage(species_of(taxon)) if t in known), taxon)
            genus = species if species in known else self._above(taxon, "genus") or taxon
            for name, form in self._spellings(taxon, taxon in known):
                if len(name) <= _MAX_NAME_LENGTH and len(key := name_key(name)) > 2:
                    keys.setdefault(key, (genus if form == SpeciesForm.GENUS else species, form))
        if not self._base:
            return keys
        # Without the taxonomy, only a species that is new to the table may take over a name.
        old, old_taxa = dict(self._base.species_keys()), self._base.table_taxa
        return old | {
            key: meaning
            for key, meaning in keys.items()
            if key not in old
            or (
                (self._parents or meaning[0] not in old_taxa)
                and (meaning[0] in known or old[key][0] not in known)
            )
        }

    def _is_likely(self, taxon: int) -> bool:
        familiar = any(form != SpeciesForm.SCIENTIFIC for _, form in self._names.get(taxon, ()))
        if not familiar and self._attention[taxon] < _STUDIED:
            return False
        name = self.scientific_names[taxon]
        if _UNIDENTIFIED.search(name):
            return False
        if not self._parents:
            return familiar and bool(_TRINOMIAL.fullmatch(name) or "virus " in f"{name} ")
        if self._ranks.get(taxon) == "species":
            return familiar or bool(_BINOMIAL.fullmatch(name)) or _VIRUSES in self._lineage(taxon)
        # Below the species: the dog is a subspecies, and many viruses are strains.
        return familiar and self._above(taxon, "species") is not None

    def _spellings(self, taxon: int, known: bool) -> Iterator[tuple[str, SpeciesForm]]:
        scientific = self.scientific_names[taxon]
        prominent = known or self._attention[taxon] >= _PROMINENT
        yield scientific, SpeciesForm.SCIENTIFIC
        for name, form in self._names.get(taxon, ()):
            if form == SpeciesForm.SCIENTIFIC:
                wanted = prominent and bool(_BINOMIAL.fullmatch(name) or name.endswith("virus"))
            else:
                wanted = known or form == SpeciesForm.ACRONYM or self._is_telling(name, taxon)
            if wanted:
                yield name, form
        if prominent and _BINOMIAL.fullmatch(scientific) and not scientific.endswith("virus"):
            yield abbreviate(scientific), SpeciesForm.ABBREVIATED
            if len(genus := scientific.split()[0]) >= _MIN_GENUS_LENGTH:
                yield genus, SpeciesForm.GENUS

    def _is_telling(self, common_name: str, taxon: int) -> bool:
        """Short folk names of fish and plants (ray, gag, spot, mum) are mostly other words."""
        if len(common_name) > _MAX_SHORT_NAME or _MAMMALS in self._lineage(taxon):
            return True
        return common_name in self._preferred and self._attention[taxon] >= _PROMINENT
