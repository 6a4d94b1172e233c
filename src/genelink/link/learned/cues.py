"""One pass over texts for what they say of species, and for their words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple
from zlib import crc32

import numpy as np

from genelink.cache import TextCache
from genelink.kb.store import GeneTable
from genelink.link.learned.cue_words import HOST_WORDS, MUTANT_WORDS, REAGENT_WORDS
from genelink.link.learned.species_words import OTHER_TAXON, Cue, CueKind, SpeciesWords
from genelink.link.learned.text_terms import text_terms
from genelink.ragged import Array, Ints, slices, tally
from genelink.text.chunks import Chunks
from genelink.text.keys import chunk_terms, name_key
from genelink.text.parsed import ParsedText
from genelink.text.spellings import Facts, PairFacts, Spellings

TOPIC_BUCKETS = 1 << 16

_CELLS = re.compile(r"cell|line|macrophage|microglia|myotube|neuron|\w+(?:cyte|blast)")
_GENUS = re.compile(r"\W?[A-Z](?:[a-z]{2,}|\.)")
_GENOTYPE = re.compile(r"(?:[-−+]|fl|flox)/(?:[-−+]|fl)")
_LONGEST_SPECIES_NAME = 4
_BESIDE = 2
"""How many chunks on either side of a name bear on it."""
_WINDOW = np.arange(1 - _LONGEST_SPECIES_NAME - _BESIDE, _BESIDE + 1)
_HERE = len(_WINDOW) - _BESIDE - 1
_WINDOWS_AT_ONCE = 5000
_NONE = -1


class Scan(NamedTuple):
    cues: list[Cue]
    topics: Ints
    """Hashes of the words that aren't species cues, each once."""
    terms: set[str]


class _Neighbour(NamedTuple):
    """What a chunk makes of a species' name that it stands before, or right after."""

    role_before: CueKind
    role_after: CueKind
    is_reagent: bool


def _role_by(words: set[str]) -> CueKind:
    if words & HOST_WORDS:
        return CueKind.HOST
    return CueKind.MUTANT if words & MUTANT_WORDS else CueKind.NAME


def _describe_neighbour(chunk: str) -> _Neighbour:
    key, terms = name_key(chunk), chunk_terms(chunk)
    first_words, before = {key, *terms[:1]}, _role_by({key, *terms[-1:]})
    if before == CueKind.NAME and _GENOTYPE.search(chunk):
        before = CueKind.MUTANT
    return _Neighbour(before, _role_by(first_words), bool(first_words & REAGENT_WORDS))


_NEIGHBOURS = TextCache(_describe_neighbour, size=20_000)


def _role(window: list[str], first: int, last: int) -> CueKind:
    """What the words beside a species' name make of it."""
    after = _NEIGHBOURS[window[last + 1]]
    if after.is_reagent and window[last][-1].isalnum():
        return CueKind.REAGENT
    roles = [_NEIGHBOURS[chunk].role_before for chunk in window[first - _BESIDE : first]]
    roles.append(after.role_after)
    return CueKind.HOST if CueKind.HOST in roles else max(roles)


class CueScanner:
    def __init__(self, table: GeneTable, not_species: Set[str]) -> None:
        """`not_species` lists keys in the taxonomy that text mostly uses in another sense."""
        self._table = table
        self._species = SpeciesWords(table, not_species)
        self._words = Facts(self._describe_words, 2)
        self._chunks = Facts(self._describe_chunks, 2)
        self._binomials = PairFacts(self._describe_pairs, slot_bits=17)
        self._own_cues = TextCache(self._species.chunk_cue, size=10_000)

    def scan(self, texts: Sequence[ParsedText]) -> list[Scan]:
        chunks = Chunks(texts)
        hashes, is_cue = self._words.of(chunks.spellings, chunks.words)
        topics, _, topic_bounds = tally(hashes, chunks.text_word_bounds)
        cues: list[list[Cue]] = [[] for _ in texts]
        in_full: dict[int, set[int]] = {}
        for owner, cue, is_one_chunk in self._cues(chunks, is_cue.nonzero()[0]):
            own = cues[owner]
            while own and cue.start <= own[-1].start:
                own.pop()
            if not own or cue.start >= own[-1].end:
                taxon = self.known(cue.taxon)
                own.append(cue if taxon == cue.taxon else cue._replace(taxon=taxon))
                if not is_one_chunk:
                    in_full.setdefault(owner, set()).add(cue.taxon)
        for owner, taxa in in_full.items():
            cues[owner] = self._narrow_genera(texts[owner].text, cues[owner], taxa)
        own_topics = [topics[own] for own in slices(topic_bounds)]
        return list(map(Scan, cues, own_topics, text_terms(chunks)))

    def known(self, taxon: int) -> int:
        return taxon if taxon in self._table.table_taxa else OTHER_TAXON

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

    def _cues(self, chunks: Chunks, cue_words: Ints) -> Iterator[tuple[int, Cue, bool]]:
        """Cues that may overlap, each with its text's index and whether it lies in one chunk."""
        spellings, numbers = chunks.spellings, chunks.numbers
        is_joined_cue, may_be_genus = self._chunks.of(spellings, numbers)
        may_be_genus[chunks.text_bounds[chunks.text_bounds > 0] - 1] = False
        genera = may_be_genus.nonzero()[0]
        binomials = np.full(len(numbers), _NONE)
        binomials[genera] = self._binomials.of(spellings, numbers[genera], numbers[genera + 1])
        is_notable = (is_joined_cue > 0) | (binomials != _NONE)
        is_notable[chunks.word_bounds.searchsorted(cue_words, "right") - 1] = True
        places = is_notable.nonzero()[0]
        for start in range(0, len(places), _WINDOWS_AT_ONCE):
            some = places[start : start + _WINDOWS_AT_ONCE]
            yield from self._cues_at(chunks, some, binomials[some])

    def _cues_at(
        self, chunks: Chunks, places: Ints, binomials: Ints
    ) -> Iterator[tuple[int, Cue, bool]]:
        """Each of these chunks is read in a window of its neighbours, with "" beyond its text."""
        spellings, numbers = chunks.spellings, chunks.numbers
        owners = chunks.text_bounds.searchsorted(places, "right")[:, None] - 1
        around = places[:, None] + _WINDOW
        within = (around >= chunks.text_bounds[owners]) & (around < chunks.text_bounds[owners + 1])
        near = np.where(within, numbers.take(around, mode="clip"), spellings.numbers([""]))
        strings = iter(spellings.strings(near.ravel()))
        offsets = chunks.starts.take(around, mode="clip") - chunks.origins[owners]
        for owner, binomial, starts, *window in zip(
            owners.ravel().tolist(),
            binomials.tolist(),
            offsets.tolist(),
            *[strings] * len(_WINDOW),
            strict=True,
        ):
            if found := self._cue_in(window, binomial):
                first, last, (start, end, taxon, kind) = found
                kind = kind or _role(window, first, last)
                cue = Cue(starts[first] + start, starts[last] + end, taxon, kind)
                yield owner, cue, first == last

    def _cue_in(self, window: list[str], binomial: int) -> tuple[int, int, Cue] | None:
        """A name of several chunks that begins or ends here, or else this chunk's own cue."""
        if binomial != _NONE:
            return _HERE, _HERE + 1, Cue(0, len(window[_HERE + 1]), binomial, CueKind.NAME)
        if (cue := self._own_cues[window[_HERE]]) is None:
            return None
        if cue.kind == CueKind.NAME:
            own_key = key = name_key(window[_HERE])
            found = _HERE, _HERE, cue
            for first in range(_HERE - 1, _HERE - _LONGEST_SPECIES_NAME, -1):
                key = name_key(window[first]) + key
                if window[first] and key != own_key and (taxon := self._species.named(key)):
                    found = first, _HERE, Cue(0, cue.end, taxon, cue.kind)
            return found
        following = map(name_key, window[_HERE + 1 :])
        if cue.kind != CueKind.CELL_LINE or any(map(_CELLS.match, following)):
            return _HERE, _HERE, cue
        return None

    def _describe_words(self, _: Spellings, words: list[str]) -> list[tuple[int, bool]]:
        """Each word's topic hash, and whether it is a cue."""
        described = []
        for word, key in zip(words, map(name_key, words), strict=True):
            cue = key and self._species.word_cue(word, key)
            is_topic = key and (not cue or cue[1] == CueKind.CELL_LINE)
            described.append(
                (crc32(key.encode()) % TOPIC_BUCKETS if is_topic else _NONE, bool(cue))
            )
        return described

    def _describe_chunks(self, _: Spellings, chunks: list[str]) -> Array:
        """Whether each is a cue as a whole, and whether it is written as a genus."""
        columns = map(self._species.joined_cue, chunks), map(_GENUS.fullmatch, chunks)
        return np.array([list(map(bool, column)) for column in columns]).T

    def _describe_pairs(self, _: Spellings, genera: list[str], epithets: list[str]) -> list[int]:
        taxa = map(self._species.binomial, genera, epithets)
        return [_NONE if taxon is None else taxon for taxon in taxa]
