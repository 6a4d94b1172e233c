"""The network's inputs, computed by the same code in training and at run time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from genelink.kb.store import GeneTable
from genelink.ragged import Ints, bounds_of, ranges, run_bounds, slices
from genelink.recognize.neural.table_names import FIRST, LAST, WHOLE, TableNames
from genelink.recognize.neural.tokens import IDENTITY, IDS, LENGTH, WORD_VECTOR, TokenRows
from genelink.text.chunks import Chunks
from genelink.text.parsed import ParsedText

PASSAGE_LENGTH = 3000
"""The network reads whole sentences up to this many characters at once: most abstracts whole."""
# The flag bytes: the key flags of table names by the token's place in them, then the layout.
_LAYOUT = LAST + 1
FLAG_BYTES = _LAYOUT + 1
_SPACE_BEFORE, _SPACE_AFTER, _NEW_SENTENCE, _NEW_WORD = 1, 2, 4, 8
_SHORT_FORM, _LONG_FORM, _LONG_FORM_START, _REPEATED = 16, 32, 64, 128
_FEW_SENTENCES = 3


@dataclass(slots=True)
class Passage:
    """A run of sentences, token by token."""

    starts: Ints
    ends: Ints
    ids: NDArray[np.int32]
    """The token's vector, its word's vector, and its hashed features."""
    flags: NDArray[np.uint8]
    first_use: Ints
    """The passage's first token with the same spelling in the same word."""
    definition: Ints
    """For an abbreviation, the last token of its long form; otherwise the token itself."""

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def sentence_starts(self) -> Ints:
        """The token at which each sentence begins."""
        return (self.flags[:, _LAYOUT] & _NEW_SENTENCE).nonzero()[0]

    @property
    def word_vectors(self) -> NDArray[np.int32]:
        return self.ids[:, WORD_VECTOR - IDS.start]

    @property
    def begins_word(self) -> NDArray[np.bool_]:
        return (self.flags[:, _LAYOUT] & _NEW_WORD) > 0

    @property
    def begins_unseen_name(self) -> NDArray[np.bool_]:
        """The first tokens of words that have no vector, and that begin a name in the table."""
        in_table = self.flags[:, WHOLE] | self.flags[:, FIRST] > 0
        return np.asarray((self.word_vectors == 0) & in_table & self.begins_word)


class Featurizer:
    def __init__(
        self,
        vocabulary: marisa_trie.Trie,
        table: GeneTable,
        plain_words: NDArray[np.bool_] | None = None,
    ) -> None:
        """`plain_words` marks the vectors of words that are seldom in a name.

        With it, a passage of several sentences loses those that have no other words.
        """
        self._plain_words = plain_words
        self._tokens = TokenRows(vocabulary)
        self._names = TableNames(table)

    def passages(self, texts: Sequence[ParsedText]) -> list[tuple[int, Passage]]:
        """The passages that have tokens, in order, each with its text's index."""
        chunks = Chunks(texts)
        rows, word_firsts = self._tokens.of(chunks.spellings, chunks.words)
        starts, layout = _lay_out(chunks, rows[:, LENGTH], word_firsts)
        sentence_offsets, passage_numbers = _sentences(texts, chunks.origins)
        sentence_bounds = starts.searchsorted(sentence_offsets)
        read = self._sentences_to_read(rows[:, WORD_VECTOR], sentence_bounds, passage_numbers)
        if not len(read):
            return []
        firsts = sentence_bounds[read]
        lengths = sentence_bounds[read + 1] - firsts
        layout[firsts] |= _NEW_SENTENCE
        kept, passage_numbers = ranges(firsts, lengths), passage_numbers[read].repeat(lengths)
        rows, starts, layout = rows.take(kept, axis=0), starts[kept], layout[kept]

        tokens, bounds = np.arange(len(kept)), run_bounds(passage_numbers)
        first_use = _first_uses(rows[:, IDENTITY], passage_numbers)
        layout[np.bincount(first_use)[first_use] > 1] |= _REPEATED
        forms = _abbreviations(texts, chunks.origins, starts, starts + rows[:, LENGTH], bounds)
        definition = _mark_abbreviations(layout, first_use, *forms)
        flags = np.zeros((len(kept), FLAG_BYTES), np.uint8)
        flags[:, _LAYOUT] = layout
        self._names.mark(flags, chunks.spellings, rows, kept - tokens + passage_numbers)

        # From here on, offsets count within a text, and tokens within a passage.
        sizes = bounds[1:] - bounds[:-1]
        owners = chunks.origins.searchsorted(starts[bounds[:-1]], "right") - 1
        starts -= chunks.origins[owners].repeat(sizes)
        before = bounds[:-1].repeat(sizes)
        ends, ids = starts + rows[:, LENGTH], np.ascontiguousarray(rows[:, IDS])
        first_use, definition = first_use - before, definition - before
        return [
            (owner, Passage(starts[s], ends[s], ids[s], flags[s], first_use[s], definition[s]))
            for owner, s in zip(owners.tolist(), slices(bounds), strict=True)
        ]

    def _sentences_to_read(
        self, word_vectors: NDArray[np.int32], bounds: Ints, passage_numbers: Ints
    ) -> Ints:
        read = (bounds[1:] > bounds[:-1]).nonzero()[0]
        if self._plain_words is None or len(read) <= _FEW_SENTENCES:
            return read
        is_plain = np.logical_and.reduceat(self._plain_words.take(word_vectors), bounds[read])
        owners = passage_numbers[read]
        return np.asarray(read[~is_plain | (np.bincount(owners)[owners] <= _FEW_SENTENCES)])


def _lay_out(
    chunks: Chunks, lengths: NDArray[np.int32], word_firsts: Ints
) -> tuple[Ints, NDArray[np.uint8]]:
    """Each token's offset and spacing. Tokens tile a chunk, so their lengths give their offsets."""
    bounds, consumed = word_firsts[chunks.word_bounds], bounds_of(lengths)
    firsts = bounds[:-1]
    layout = np.zeros(len(lengths), np.uint8)
    layout[word_firsts[:-1]] = _NEW_WORD
    layout[firsts] = _NEW_WORD | _SPACE_BEFORE
    layout[bounds[1:] - 1] |= _SPACE_AFTER
    return consumed[:-1] + (chunks.starts - consumed[firsts]).repeat(bounds[1:] - firsts), layout


def _sentences(texts: Sequence[ParsedText], origins: Ints) -> tuple[list[int], Ints]:
    """The sentences' bounds, and the passage that each belongs to."""
    offsets, passage_numbers, number = [], [], 0
    for text, origin in zip(texts, origins.tolist(), strict=False):
        limit = 0
        for start, end in text.sentences:
            if end > limit:
                number, limit = number + 1, start + PASSAGE_LENGTH
            offsets.append(origin + start)
            passage_numbers.append(number)
    return [*offsets, origins.item(-1)], np.array(passage_numbers, np.int64)


def _first_uses(identities: NDArray[np.int32], passage_numbers: Ints) -> Ints:
    # With its index in the low bits, a plain sort orders the tokens, faster than a stable one.
    keys = identities.astype(np.int64) << 32 | np.arange(len(identities))
    keys.sort()
    order = keys & 0xFFFFFFFF
    runs = run_bounds(keys - order + passage_numbers[order])
    first_use = np.empty_like(order)
    first_use[order] = order[runs[:-1]].repeat(runs[1:] - runs[:-1])
    return first_use


def _abbreviations(
    texts: Sequence[ParsedText], origins: Ints, starts: Ints, ends: Ints, bounds: Ints
) -> Ints:
    """The first and the end tokens of short forms and of long forms, as four rows."""
    found = [
        (origin, *short, *long, parenthesis[0])
        for text, origin in zip(texts, origins.tolist(), strict=False)
        for short, long, parenthesis in text.abbreviations
    ]
    offsets = np.array(found, np.int64).reshape(-1, 6).T
    offsets = offsets[1:] + offsets[0]
    passages = starts[bounds[:-1]].searchsorted(offsets[-1], "right") - 1
    first, end = bounds[passages], bounds[passages + 1]
    forms = np.minimum(np.maximum(starts.searchsorted(offsets[:-1]), first), end)
    is_read = (passages >= 0) & (offsets[-1] < ends[end - 1]) & (forms[2] < forms[3])
    return np.asarray(forms[:, is_read])


def _mark_abbreviations(
    layout: NDArray[np.uint8],
    first_use: Ints,
    short_firsts: Ints,
    short_ends: Ints,
    long_firsts: Ints,
    long_ends: Ints,
) -> Ints:
    """Flag both forms, and give each token's `definition`."""
    definition = np.arange(len(layout))
    if len(long_firsts):
        layout[ranges(long_firsts, long_ends - long_firsts)] |= _LONG_FORM
        layout[long_firsts] |= _LONG_FORM_START
        sizes, defined = short_ends - short_firsts, np.zeros_like(definition)
        np.maximum.at(defined, first_use[ranges(short_firsts, sizes)], long_ends.repeat(sizes))
        uses = defined[first_use].nonzero()[0]
        layout[uses] |= _SHORT_FORM
        definition[uses] = defined[first_use[uses]] - 1
    return definition
