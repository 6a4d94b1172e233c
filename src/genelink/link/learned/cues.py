"""One pass over a text for what it says of species, and for its words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from enum import IntEnum
from itertools import accumulate, chain, compress, count
from operator import add
from sys import intern
from typing import NamedTuple
from zlib import crc32

from genelink.cache import TextCache
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, KeyFlag, SpeciesForm
from genelink.link.learned.cue_words import (
    HOST_WORDS,
    MUTANT_WORDS,
    PERSON_WORDS,
    REAGENT_WORDS,
    SPECIES_WORDS,
    STRAIN_KEYS,
)
from genelink.text.keys import name_key, name_terms
from genelink.text.tokens import WORD

OTHER_TAXON = 0
"""Stands for every species that the gene table lacks."""
TOPIC_BUCKETS = 1 << 16

_GENE_FLAGS = int(KeyFlag.SYMBOL | KeyFlag.SYNONYM | KeyFlag.FAMILY)
_SPECIES, _CELL_LINE, _SYMBOL = map(int, (KeyFlag.SPECIES, KeyFlag.CELL_LINE, KeyFlag.SYMBOL))
_PIECE = re.compile(r"\S+")
_CELLS = re.compile(r"cell|line|macrophage|microglia|myotube|neuron|\w+(?:cyte|blast)")
_JOINED = re.compile(r"\W*(\w+[-.]\w{3,}|\w+\d\.\d)\W*")
_NEGATED = re.compile(r"\W*non\W", re.IGNORECASE)
_GENUS = re.compile(r"\W?[A-Z](?:[a-z]{2,}|\.)")
_EPITHET = re.compile(r"[a-z]{3,}(?:[aiu]s|um|[ae]ns|ae|[ai]|or)\W?")
_BAND = re.compile(r"(?<![^\W_])(?:\d{1,2}|[XY])[pq]\d{1,2}")
_GENOTYPE = re.compile(r"(?:[-−+]|fl|flox)/(?:[-−+]|fl)")
_LONGEST_SPECIES_NAME = 4
_CLOSERS = ".,;:)"


class CueKind(IntEnum):
    NAME = 0
    PERSON = 1
    CELL_LINE = 2
    REAGENT = 3
    HOST = 4
    MUTANT = 5


class Cue(NamedTuple):
    start: int
    end: int
    taxon: int
    kind: CueKind

    @property
    def is_name(self) -> bool:
        return self.kind in (CueKind.NAME, CueKind.MUTANT)


class Scan(NamedTuple):
    cues: list[Cue]
    topics: set[int]
    """Hashes of the words that aren't species cues."""
    terms: set[str]
    """The text's `name_terms`, and its cytogenetic bands."""


class _Chunk(NamedTuple):
    """What stands between two spaces."""

    terms: tuple[str, ...]
    topics: tuple[int, ...]
    notable: bool
    key: str
    cue: Cue | None
    may_be_genus: bool


def band(location: str) -> str:
    """The main band of a map location such as `17p13.1`, or ""."""
    found = _BAND.match(location)
    return found[0] if found else ""


def _offsets(text: str, pieces: list[str]) -> list[int]:
    if " ".join(pieces) != text:
        return [piece.start() for piece in _PIECE.finditer(text)]
    return list(map(add, accumulate(map(len, pieces), initial=0), count()))


def _role(pieces: list[str], chunks: list[_Chunk], first: int, last: int) -> CueKind:
    """What the words beside a species' name make of it."""
    after = {word for c in chunks[last + 1 : last + 2] for word in (c.key, *c.terms[:1])}
    if after & REAGENT_WORDS and pieces[last][-1].isalnum():
        return CueKind.REAGENT
    before = slice(max(first - 2, 0), first)
    beside = after.union(*((chunk.key, *chunk.terms[-1:]) for chunk in chunks[before]))
    if beside & HOST_WORDS:
        return CueKind.HOST
    if beside & MUTANT_WORDS or any(map(_GENOTYPE.search, pieces[before])):
        return CueKind.MUTANT
    return CueKind.NAME


class CueScanner:
    def __init__(self, table: GeneTable, not_species: Set[str]) -> None:
        """`not_species` lists keys in the taxonomy that text mostly uses in another sense."""
        self._table = table
        self._not_species = not_species
        self._chunks = TextCache(self._describe, size=70_000)

    def scan(self, text: str) -> Scan:
        pieces = text.split() or [""]
        chunks = [self._chunks[piece] for piece in pieces]
        terms, topics, notable, *_ = zip(*chunks, strict=True)
        offsets = _offsets(text, pieces)
        cues: list[Cue] = []
        in_full: set[int] = set()
        for index in compress(count(), notable):
            for first, last, cue in self._cues_at(chunks, pieces, index):
                start, end = offsets[first] + cue.start, offsets[last] + cue.end
                while cues and start <= cues[-1].start:
                    cues.pop()
                if not cues or start >= cues[-1].end:
                    kind = cue.kind or _role(pieces, chunks, first, last)
                    cues.append(Cue(start, end, self.known(cue.taxon), kind))
                    in_full.update([cue.taxon] * (first < last))
        if in_full:
            cues = self._narrow_genera(text, cues, in_full)
        return Scan(cues, set(chain.from_iterable(topics)), set(chain.from_iterable(terms)))

    def _narrow_genera(self, text: str, cues: list[Cue], in_full: set[int]) -> list[Cue]:
        """`Xenopus` alone means X. laevis in a text that names no other Xenopus in full."""
        meant: dict[str, set[int]] = {}
        for taxon in in_full:
            meant.setdefault(self._table.taxon_name(taxon).split()[0], set()).add(self.known(taxon))
        return [
            cue._replace(taxon=min(taxa))
            if len(taxa := meant.get(text[cue.start : cue.end], ())) == 1
            else cue
            for cue in cues
        ]

    def known(self, taxon: int) -> int:
        return taxon if taxon in self._table.table_taxa else OTHER_TAXON

    def _cues_at(
        self, chunks: list[_Chunk], pieces: list[str], index: int
    ) -> Iterator[tuple[int, int, Cue]]:
        """A name of several words that begins or ends with this chunk, or else its own cue."""
        chunk, following = chunks[index], chunks[index + 1 : index + 3]
        if chunk.may_be_genus and following and pieces[index + 1].islower():
            key = chunk.key + following[0].key
            # The table lists few abbreviated names, but little else reads like `X. tropicalis`.
            is_binomial = self._table.species_form(key) is not None or (
                pieces[index].endswith(".") and _EPITHET.fullmatch(pieces[index + 1])
            )
            if following[0].key and is_binomial and key not in self._not_species:
                taxon = self._table.species(key) or OTHER_TAXON
                yield index, index + 1, Cue(0, len(pieces[index + 1]), taxon, CueKind.NAME)
                return
        cue = chunk.cue
        if cue is None:
            return
        if cue.kind == CueKind.NAME:
            for first in range(max(0, index - _LONGEST_SPECIES_NAME + 1), index):
                key = "".join([earlier.key for earlier in chunks[first : index + 1]])
                if key != chunk.key and (longer := self._species(key)):
                    yield first, index, Cue(0, cue.end, longer, cue.kind)
                    return
        if cue.kind != CueKind.CELL_LINE or any(_CELLS.match(c.key) for c in following):
            yield index, index, cue

    def _describe(self, chunk: str) -> _Chunk:
        bare = chunk.rstrip(_CLOSERS)
        if bare != chunk and len(bare) > 2:
            described = self._chunks[bare]  # shared with the word alone, which saves memory too
            if not described.may_be_genus:
                return described
        key = name_key(chunk)
        cue, topics = None, []
        for word in WORD.finditer(chunk):
            if word_key := key if word[0] == chunk else name_key(word[0]):
                found = self._word_cue(word[0], word_key)
                if found and not cue:
                    cue = Cue(*word.span(), *found)
                if not found or found[1] == CueKind.CELL_LINE:
                    topics.append(crc32(word_key.encode()) % TOPIC_BUCKETS)
        if joined := _JOINED.fullmatch(chunk):
            cue = self._joined_cue(joined, key) or (None if _NEGATED.match(chunk) else cue)
        may_be_genus = bool(_GENUS.fullmatch(chunk))
        terms = (*map(intern, name_terms(chunk)), *_BAND.findall(chunk))
        return _Chunk(terms, tuple(topics), may_be_genus or bool(cue), key, cue, may_be_genus)

    def _species(self, key: str) -> int | None:
        return self._table.species(key) or self._table.species(key.removesuffix("s"))

    def _joined_cue(self, joined: re.Match[str], key: str) -> Cue | None:
        """As in `E.coli`, `guinea-pig` and `RAW264.7`."""
        if not self._table.flags(key) & _GENE_FLAGS and (taxon := self._species(key)):
            return Cue(*joined.span(1), taxon, CueKind.NAME)
        found = self._word_cue(joined[1], key)
        return Cue(*joined.span(1), *found) if found else None

    def _word_cue(self, word: str, key: str) -> tuple[int, CueKind] | None:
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
