"""The network's inputs, computed by the same code in training and at run time."""

from __future__ import annotations

import re
import string
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

import marisa_trie
import numpy as np
from numpy.typing import NDArray

from genelink.cache import TextCache
from genelink.kb.store import GeneTable
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText
from genelink.text.tokens import TOKEN, WORD, token_form, word_form

HASH_BUCKETS = 1 << 15
HASHED_FEATURES = 9
FLAG_BYTES = 5
PASSAGE_LENGTH = 3000
"""The network reads whole sentences up to this many characters at once: most abstracts whole."""

# Columns of the row that is cached for each token; the vector and hash IDs follow.
_LENGTH, _KEY_LENGTH, _EDGES, _IDENTITY, _IDS = range(5)
_COLUMNS = _IDS + 2 + HASHED_FEATURES
_MAY_BEGIN_NAME, _MAY_END_NAME, _BEGINS_WORD = 1, 2, 4
# The flag bytes: the key flags of table names by the token's place in them, then the layout.
_WHOLE, _FIRST, _INSIDE, _LAST, _LAYOUT = range(FLAG_BYTES)
_SPACE_BEFORE, _SPACE_AFTER, _NEW_SENTENCE, _NEW_WORD = 1, 2, 4, 8
_SHORT_FORM, _LONG_FORM, _LONG_FORM_START, _REPEATED = 16, 32, 64, 128

_MAX_KEY_LENGTH = 64
_FEW_SENTENCES = 3
_NEVER_FIRST = frozenset(
    "the of and in to with for that by was were is are as on from we this or at these an be "
    "which have has not but been also than".split()
)
_IS_VISIBLE = np.array([not chr(code).isspace() for code in range(0x3002)])
_SHAPES = str.maketrans(
    string.ascii_uppercase + string.ascii_lowercase + string.digits, "A" * 26 + "a" * 26 + "0" * 10
)
_LONG_RUN = re.compile(r"(.)\1{3,}")

Ints = NDArray[np.int64]


@dataclass(slots=True)
class Passage:
    """A run of sentences, token by token."""

    starts: Ints
    ends: Ints
    sentence_starts: Ints
    """The token at which each sentence begins."""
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
    def begins_word(self) -> NDArray[np.bool_]:
        return (self.flags[:, _LAYOUT] & _NEW_WORD) > 0

    @property
    def begins_unseen_name(self) -> NDArray[np.bool_]:
        """The first tokens of words that have no vector, and that begin a name in the table."""
        in_table = self.flags[:, _WHOLE] | self.flags[:, _FIRST] > 0
        return np.asarray((self.ids[:, 1] == 0) & in_table & self.begins_word)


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
        self._vocabulary = vocabulary
        self._table = table
        self._words = TextCache(self._describe_word, size=60_000)
        self._chunks = TextCache(self._describe_chunk, size=90_000)

    def passages(self, parsed: ParsedText) -> Iterator[Passage]:
        """The text in order, less any passage that is all white space."""
        starts: list[int] = []
        for start, end in parsed.sentences:
            if starts and end - starts[0] > PASSAGE_LENGTH:
                yield from self._passage(parsed, starts, start)
                starts = []
            starts.append(start)
        if starts:
            yield from self._passage(parsed, starts, len(parsed.text))

    def _passage(self, parsed: ParsedText, sentences: list[int], end: int) -> Iterator[Passage]:
        text = parsed.text[sentences[0] : end]
        chunks = [self._chunks[chunk] for chunk in text.split()]
        if not chunks:
            return
        packed, keys = zip(*chunks, strict=True)
        rows = np.frombuffer(b"".join(packed), np.int32).reshape(-1, _COLUMNS)
        # Tokens tile the visible characters, so their lengths give their offsets.
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        visible = np.flatnonzero(_IS_VISIBLE.take(codes, mode="clip")) + sentences[0]
        consumed = rows[:, _LENGTH].cumsum()
        starts, ends = visible[consumed - rows[:, _LENGTH]], visible[consumed - 1] + 1
        sentence_starts = np.array(sorted({*starts.searchsorted(sentences).tolist()} - {len(rows)}))
        key_ends = rows[:, _KEY_LENGTH].cumsum()
        if self._plain_words is not None and len(sentence_starts) > _FEW_SENTENCES:
            all_plain = np.logical_and.reduceat(
                self._plain_words[rows[:, _IDS + 1]], sentence_starts
            )
            kept, sentence_starts = keep_sentences(~all_plain, sentence_starts, len(rows))
            if not len(kept):
                return
            rows, starts, ends, key_ends = rows[kept], starts[kept], ends[kept], key_ends[kept]
        alike = rows[:, _IDENTITY].argsort(kind="stable")
        first_use = alike[rows[alike, _IDENTITY].searchsorted(rows[:, _IDENTITY])]

        flags = self._match_names(rows, "".join(keys), key_ends)
        layout = flags[:, _LAYOUT]
        spaced = np.ones(len(rows) + 1, np.uint8)
        spaced[1:-1] = starts[1:] > ends[:-1]
        layout[:] = (
            spaced[:-1] * _SPACE_BEFORE
            + spaced[1:] * _SPACE_AFTER
            + (rows[:, _EDGES] & _BEGINS_WORD > 0) * _NEW_WORD
            + (np.bincount(first_use)[first_use] > 1) * _REPEATED
        )
        layout[sentence_starts] |= _NEW_SENTENCE
        passage = Passage(
            starts,
            ends,
            sentence_starts,
            rows[:, _IDS:],
            flags,
            first_use,
            np.arange(len(rows)),
        )
        _mark_abbreviations(passage, parsed)
        yield passage

    def _match_names(self, rows: NDArray[np.int32], key: str, key_ends: Ints) -> NDArray[np.uint8]:
        """Flag each token by the kinds of table name that it lies in."""
        firsts = np.flatnonzero(rows[:, _EDGES] & _MAY_BEGIN_NAME)
        lasts = np.flatnonzero(rows[:, _EDGES] & _MAY_END_NAME)
        last_token_at = dict(zip(key_ends[lasts].tolist(), lasts.tolist(), strict=True))
        key_starts = (key_ends - rows[:, _KEY_LENGTH])[firsts]
        flags = bytearray(len(rows) * FLAG_BYTES)
        prefixes, key_flags = self._table.keys.prefixes, self._table.flags
        for first, start in zip(firsts.tolist(), key_starts.tolist(), strict=True):
            for name in prefixes(key[start : start + _MAX_KEY_LENGTH]):
                last = last_token_at.get(start + len(name))
                if last == first:
                    flags[first * FLAG_BYTES + _WHOLE] |= key_flags(name)
                elif last is not None:
                    kinds = key_flags(name)
                    flags[first * FLAG_BYTES + _FIRST] |= kinds
                    flags[last * FLAG_BYTES + _LAST] |= kinds
                    for inside in range(first + 1, last):
                        flags[inside * FLAG_BYTES + _INSIDE] |= kinds
        return np.frombuffer(flags, np.uint8).reshape(-1, FLAG_BYTES)

    def _describe_chunk(self, chunk: str) -> tuple[bytes, str]:
        packed, keys = zip(*(self._words[word] for word in WORD.findall(chunk)), strict=True)
        return b"".join(packed), "".join(keys)

    def _describe_word(self, word: str) -> tuple[bytes, str]:
        """The rows of a word's tokens, and its name key."""
        tokens = TOKEN.findall(word)
        keys = [name_key(token) for token in tokens]
        word_vector = self._vector_id(word_form(word, tokens))
        word_shape = _shape(word[:20])
        identity = _hash(word.lower() if word[1:].islower() else word)
        rows = array("i")
        for index, (token, key) in enumerate(zip(tokens, keys, strict=True)):
            begins = (index == 0 or not keys[index - 1]) and token not in _NEVER_FIRST
            begins = begins and next(self._table.keys.iterkeys(key), None) is not None
            ends = index == len(tokens) - 1 or not keys[index + 1]
            edges = bool(key) * (begins * _MAY_BEGIN_NAME + ends * _MAY_END_NAME)
            form = token_form(token)
            lower = form.lower()
            hashed = (
                f"w{lower}",
                f"p{lower[:2]}",
                f"p{lower[:3]}",
                f"p{lower[:5]}",
                f"s{lower[-2:]}",
                f"s{lower[-3:]}",
                f"s{lower[-5:]}",
                f"t{_shape(token[:20])}",
                f"W{word_shape}",
            )
            rows.extend(
                (
                    len(token),
                    len(key),
                    edges + (index == 0) * _BEGINS_WORD,
                    identity ^ index,
                    self._vector_id(form),
                    word_vector,
                    *[_hash(feature) % HASH_BUCKETS for feature in hashed],
                )
            )
        return rows.tobytes(), "".join(keys)

    def _vector_id(self, form: str) -> int:
        """The vector of this spelling or another letter case of it; 0 if there is none."""
        if form.isprintable():
            for spelling in (form, form.lower(), form.upper(), form.capitalize()):
                found: int | None = self._vocabulary.get(spelling)
                if found is not None:
                    return found + 1
        return 0


def keep_sentences(keep: NDArray[np.bool_], starts: Ints, size: int) -> tuple[Ints, Ints]:
    """The tokens of the kept sentences, and where each of those begins among them."""
    lengths = np.concatenate((starts[1:], (size,))) - starts
    kept_lengths = lengths[keep]
    return keep.repeat(lengths).nonzero()[0], kept_lengths.cumsum() - kept_lengths


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass")) >> 1


def _shape(text: str) -> str:
    return _LONG_RUN.sub(r"\1\1\1\1", text.translate(_SHAPES))


def _mark_abbreviations(passage: Passage, parsed: ParsedText) -> None:
    layout = passage.flags[:, _LAYOUT]
    for short, long, _ in parsed.abbreviations_within(passage.starts[0], passage.ends[-1]):
        short_first, short_end, long_first, long_end = passage.starts.searchsorted([*short, *long])
        if long_first == long_end:
            continue
        layout[long_first:long_end] |= _LONG_FORM
        layout[long_first] |= _LONG_FORM_START
        for token in range(short_first, short_end):
            uses = passage.first_use == passage.first_use[token]
            layout[uses] |= _SHORT_FORM
            passage.definition[uses] = long_end - 1
