"""What a word, or what stands between two spaces, says of species by itself."""

from __future__ import annotations

import re
from collections.abc import Set
from enum import IntEnum
from typing import NamedTuple

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, KeyFlag, SpeciesForm
from genelink.link.learned.cue_words import PERSON_WORDS, SPECIES_WORDS, STRAIN_KEYS
from genelink.text.keys import name_key
from genelink.text.tokens import WORD

OTHER_TAXON = 0
"""Stands for every species that the gene table lacks."""

_GENE_FLAGS = int(KeyFlag.SYMBOL | KeyFlag.SYNONYM | KeyFlag.FAMILY)
_SPECIES, _CELL_LINE, _SYMBOL = map(int, (KeyFlag.SPECIES, KeyFlag.CELL_LINE, KeyFlag.SYMBOL))
_JOINED = re.compile(r"\W*(\w+[-.]\w{3,}|\w+\d\.\d)\W*")
_NEGATED = re.compile(r"\W*non\W", re.IGNORECASE)
_EPITHET = re.compile(r"[a-z]{3,}(?:[aiu]s|um|[ae]ns|ae|[ai]|or)\W?")


class CueKind(IntEnum):
    NAME = 0
    PERSON = 1
    CELL_LINE = 2
    REAGENT = 3
    HOST = 4
    MUTANT = 5


_NAMING = frozenset((CueKind.NAME, CueKind.MUTANT))


class Cue(NamedTuple):
    start: int
    end: int
    taxon: int
    kind: CueKind

    @property
    def is_name(self) -> bool:
        return self.kind in _NAMING


class SpeciesWords:
    def __init__(self, table: GeneTable, not_species: Set[str]) -> None:
        self._table = table
        self._not_species = not_species

    def named(self, key: str) -> int | None:
        """The taxon of a name's key, in the singular or the plural."""
        return self._table.species(key) or (
            self._table.species(key[:-1]) if key[-1:] == "s" else None
        )

    def binomial(self, genus: str, epithet: str) -> int | None:
        """The taxon of two chunks, of which the first is written as a genus or its initial."""
        if not (epithet.islower() and (epithet_key := name_key(epithet))):
            return None
        key = name_key(genus) + epithet_key
        if key in self._not_species:
            return None
        taxon = self._table.species(key)
        # The table lists few abbreviated names, but little else reads like `X. tropicalis`.
        if taxon is None and genus.endswith(".") and _EPITHET.fullmatch(epithet):
            return OTHER_TAXON
        return taxon

    def chunk_cue(self, chunk: str) -> Cue | None:
        if cue := self.joined_cue(chunk):
            return cue
        if _NEGATED.match(chunk) and _JOINED.fullmatch(chunk):
            return None
        for word in WORD.finditer(chunk):
            if found := self.word_cue(word[0], name_key(word[0])):
                return Cue(*word.span(), *found)
        return None

    def joined_cue(self, chunk: str) -> Cue | None:
        """As in `E.coli`, `guinea-pig` and `RAW264.7`."""
        if not (joined := _JOINED.fullmatch(chunk)):
            return None
        key = name_key(chunk)
        if (taxon := self.named(key)) and not self._table.flags(key) & _GENE_FLAGS:
            return Cue(*joined.span(1), taxon, CueKind.NAME)
        found = self.word_cue(joined[1], key)
        return Cue(*joined.span(1), *found) if found else None

    def word_cue(self, word: str, key: str) -> tuple[int, CueKind] | None:
        if key in STRAIN_KEYS and not word.islower():
            return STRAIN_KEYS[key], CueKind.NAME
        if key in SPECIES_WORDS and (word[1:].islower() or len(word) > 3):
            return SPECIES_WORDS[key], CueKind.NAME
        if key in PERSON_WORDS:
            return HUMAN, CueKind.PERSON
        if key == "virus":
            return OTHER_TAXON, CueKind.NAME
        flags = self._table.flags(key)
        if flags & _SPECIES and key not in self._not_species:
            form = self._table.species_form(key)
            is_written_so = {
                SpeciesForm.COMMON: word[1:].islower(),
                SpeciesForm.GENUS: word.istitle(),
                SpeciesForm.ACRONYM: not word[1:].islower(),
            }
            if form is not None and is_written_so.get(form) and not flags & _GENE_FLAGS:
                return self._table.species(key) or OTHER_TAXON, CueKind.NAME
        if flags & _CELL_LINE and len(key) > 2 and not word.islower():
            _, taxon = self._table.cell_line(key) or ("", 0)
            if taxon and not flags & _SYMBOL:
                return taxon, CueKind.CELL_LINE
        return None
