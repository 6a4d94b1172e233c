"""Choose, from NCBI Taxonomy, the species names that running text is likely to use."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from genelink.kb import readers
from genelink.kb.model import SpeciesForm
from genelink.kb.sources import SourceFolder
from genelink.kb.species import MODEL_SPECIES, abbreviate, species_of
from genelink.text.keys import name_key

_VERTEBRATES, _VIRUSES = 7742, 10239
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
# The taxonomy counts no papers. Attention shows as strains, synonyms and recorded misspellings.
_STUDIED, _PROMINENT = 2, 4
_MIN_GENUS_LENGTH = 5  # Homo, Mus, Sus and Bos are also prefixes and gene symbols
_MAX_NAME_LENGTH = 50


class Taxonomy:
    """Works without names.dmp and nodes.dmp too, knowing only the model species then."""

    def __init__(self, sources: SourceFolder, table_taxa: set[int]) -> None:
        self._table_taxa = table_taxa
        self._parents: dict[int, int] = {}
        self._ranks: dict[int, str] = {}
        self._attention: Counter[int] = Counter()
        self._names: dict[int, list[tuple[str, SpeciesForm]]] = defaultdict(list)
        self.scientific_names = {t: s.scientific_name for t, s in MODEL_SPECIES.items()}
        for path in sources.all("nodes.dmp"):
            for taxon, parent, rank in readers.taxon_nodes(path):
                self._parents[taxon] = parent
                self._attention[parent] += 1
                if rank in ("species", "subspecies", "genus"):
                    self._ranks[taxon] = rank
        for path in sources.all("names.dmp"):
            for taxon, name, name_class in readers.taxon_names(path):
                if name_class == "scientific name":
                    self.scientific_names[taxon] = name
                    continue
                if name_class in _FORMS:
                    self._names[taxon].append((name, _FORMS[name_class]))
                if name_class in _FORMS or name_class == "misspelling":
                    self._attention[taxon] += 1

    def _lineage(self, taxon: int) -> list[int]:
        lineage = [taxon]
        while (parent := self._parents.get(lineage[-1], taxon)) not in lineage:
            lineage.append(parent)
        return lineage

    def is_vertebrate(self, taxon: int) -> bool:
        if taxon in MODEL_SPECIES:
            return MODEL_SPECIES[taxon].vertebrate
        return _VERTEBRATES in self._lineage(taxon)

    def species_keys(self) -> dict[str, tuple[int, SpeciesForm]]:
        """Taxon and form by name key. A shared name goes to the best-known organism."""
        known = self._table_taxa | MODEL_SPECIES.keys()
        taxa = [
            taxon for taxon in self.scientific_names if taxon in known or self._is_likely(taxon)
        ]
        taxa.sort(key=lambda taxon: (taxon not in known, -self._attention[taxon], taxon))
        keys: dict[str, tuple[int, SpeciesForm]] = {}
        for taxon in taxa:
            # A strain or subspecies of one of the table's species stands for that species.
            target = next((t for t in self._lineage(species_of(taxon)) if t in known), taxon)
            for name, form in self._spellings(taxon, taxon in known):
                if len(name) <= _MAX_NAME_LENGTH and len(key := name_key(name)) > 2:
                    own = form != SpeciesForm.GENUS or taxon in known
                    keys.setdefault(key, (target if own else self._genus(taxon), form))
        return keys

    def _genus(self, taxon: int) -> int:
        return next((t for t in self._lineage(taxon) if self._ranks.get(t) == "genus"), taxon)

    def _is_likely(self, taxon: int) -> bool:
        forms = {form for _, form in self._names.get(taxon, ())}
        familiar = bool(forms - {SpeciesForm.SCIENTIFIC})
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
        return familiar and any(self._ranks.get(t) == "species" for t in self._lineage(taxon))

    def _spellings(self, taxon: int, known: bool) -> Iterator[tuple[str, SpeciesForm]]:
        scientific = self.scientific_names[taxon]
        prominent = known or self._attention[taxon] >= _PROMINENT
        yield scientific, SpeciesForm.SCIENTIFIC
        for name, form in self._names.get(taxon, ()):
            if form != SpeciesForm.SCIENTIFIC:
                yield name, form
            elif prominent and (_BINOMIAL.fullmatch(name) or name.endswith("virus")):
                yield name, form
        if prominent and _BINOMIAL.fullmatch(scientific) and not scientific.endswith("virus"):
            yield abbreviate(scientific), SpeciesForm.ABBREVIATED
            if len(genus := scientific.split()[0]) >= _MIN_GENUS_LENGTH:
                yield genus, SpeciesForm.GENUS
