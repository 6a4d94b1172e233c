"""What the network is told of a token, whatever the text around its word."""

from __future__ import annotations

import re
import string
import sys
from operator import itemgetter, methodcaller
from struct import Struct
from zlib import crc32

import marisa_trie
import numpy as np

from genelink.cache import TextCache
from genelink.ragged import Array
from genelink.text.keys import name_key
from genelink.text.spellings import FactLists, Spellings
from genelink.text.tokens import TOKEN, token_form, word_form

HASH_BUCKETS = 1 << 15
HASHED_FEATURES = 9

# The columns of a token's row. A run is a word's letters and digits between two dashes.
LENGTH, IDENTITY = 0, 1
RUN_TOKENS, RUN_KEY = 2, 3
"""Set for the first token of a run: how many tokens it has, and its key's number."""
MAY_BEGIN_NAME = 4
"""False for the commonest function words."""
IDS = slice(5, 7 + HASHED_FEATURES)
"""The token's vector, its word's vector, and its hashed features."""
WORD_VECTOR = IDS.start + 1

_HEAD, _TOKEN_HASHES = Struct(f"{WORD_VECTOR + 1}I"), Struct(f"{HASHED_FEATURES - 1}I")
_affixes = itemgetter(*map(slice, (None, 2, 3, 5)), *(slice(-size, None) for size in (2, 3, 5)))
_AFFIX_SEEDS = [crc32(kind.encode()) for kind in "wpppsss"]  # the word, prefixes and suffixes
_encode = methodcaller("encode", "utf-8", "surrogatepass")
_NEVER_FIRST = frozenset(
    "the of and in to with for that by was were is are as on from we this or at these an be "
    "which have has not but been also than".split()
)
_SHAPES = str.maketrans(
    string.ascii_uppercase + string.ascii_lowercase + string.digits, "A" * 26 + "a" * 26 + "0" * 10
)
_LONG_RUN = re.compile(r"(.)\1{3,}")


class TokenRows(FactLists):
    """For each word, a row for each of its tokens."""

    def __init__(self, vocabulary: marisa_trie.Trie) -> None:
        super().__init__(self._describe_words, np.zeros((0, IDS.stop), np.int32))
        self._vocabulary = vocabulary
        self._parts = TextCache(self._describe_token, size=10_000)

    def _describe_words(self, spellings: Spellings, words: list[str]) -> tuple[Array, list[int]]:
        packed: list[bytes] = []
        counts, run_keys = [], []
        for word in words:
            identity = crc32(_encode(word.lower() if word[1:].islower() else word)) >> 1
            shape = _shape_hashes(word)[1].to_bytes(4, sys.byteorder)
            tokens = TOKEN.findall(word)
            if len(tokens) == 1:
                described = [self._describe_token(word)]
                word_vector = described[0][1]
            else:
                described = [self._parts[token] for token in tokens]
                word_vector = self._vector_id(word_form(word, tokens))
            run_end = 0
            for index, (key, vector, hashes) in enumerate(described):
                token, run = tokens[index], 0
                if key and index >= run_end:
                    run_end = index + 1
                    while run_end < len(tokens) and described[run_end][0]:
                        run_end += 1
                    run = run_end - index
                    run_keys.append("".join([part[0] for part in described[index:run_end]]))
                head = len(token), identity ^ index, run, 0, token not in _NEVER_FIRST
                packed += _HEAD.pack(*head, vector, word_vector), hashes, shape
            counts.append(len(tokens))
        rows = np.frombuffer(bytearray().join(packed), np.uint32).reshape(-1, IDS.stop)
        rows[:, WORD_VECTOR + 1 :] = (rows[:, WORD_VECTOR + 1 :] >> 1) % HASH_BUCKETS
        rows[rows[:, RUN_TOKENS] > 0, RUN_KEY] = spellings.numbers(run_keys)
        return rows, counts

    def _describe_token(self, token: str) -> tuple[str, int, bytes]:
        """Its key, its vector, and checksums of its spelling, its affixes and its shape."""
        form = token_form(token)
        lower = form.lower()
        # ASCII can be cut after it is encoded, which is quicker.
        parts = _affixes(lower.encode()) if lower.isascii() else map(_encode, _affixes(lower))
        hashes = _TOKEN_HASHES.pack(*map(crc32, parts, _AFFIX_SEEDS), _shape_hashes(token)[0])
        return name_key(token), self._vector_id(form), hashes

    def _vector_id(self, form: str) -> int:
        """The vector of this spelling or another letter case of it; 0 if there is none."""
        if form.isprintable():
            for recase in (str, str.lower, str.upper, str.capitalize):
                found: int | None = self._vocabulary.get(recase(form))
                if found is not None:
                    return found + 1
        return 0


def _checksums(shape: str) -> tuple[int, int]:
    shortened = _encode(_LONG_RUN.sub(r"\1\1\1\1", shape))
    return crc32(b"t" + shortened), crc32(b"W" + shortened)


_SHAPE_CHECKSUMS = TextCache(_checksums, size=10_000)


def _shape_hashes(text: str) -> tuple[int, int]:
    """For its shape as a token's, and as a word's."""
    return _SHAPE_CHECKSUMS[text[:20].translate(_SHAPES)]
