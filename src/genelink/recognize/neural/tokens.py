"""What the network is told of a token, whatever the text around its word."""

from __future__ import annotations

import re
import string
from struct import Struct
from zlib import crc32

import marisa_trie
import numpy as np

from genelink.cache import TextCache
from genelink.text.keys import name_key
from genelink.text.spellings import Array, FactLists, Spellings
from genelink.text.tokens import TOKEN, token_form, word_form

HASH_BUCKETS = 1 << 15
HASHED_FEATURES = 9

# The columns of a token's row. A run is a word's letters and digits between two dashes.
LENGTH, IDENTITY = 0, 1
RUN_TOKENS, RUN_KEY, MAY_BEGIN_NAME = 2, 3, 4
"""Set for the first token of a run: its tokens, its key's number, and whether names begin so."""
IDS = slice(5, 7 + HASHED_FEATURES)
"""The token's vector, its word's vector, and its hashed features."""
WORD_VECTOR = IDS.start + 1

_HEAD, _SPELLING, _WORD_SHAPE = Struct("7i"), Struct(f"{HASHED_FEATURES - 1}i"), Struct("i")
_NEVER_FIRST = frozenset(
    "the of and in to with for that by was were is are as on from we this or at these an be "
    "which have has not but been also than".split()
)
_SHAPES = str.maketrans(
    string.ascii_uppercase + string.ascii_lowercase + string.digits, "A" * 26 + "a" * 26 + "0" * 10
)
_LONG_RUN = re.compile(r"(.)\1{3,}")
_SHORTENED = TextCache(lambda shape: _LONG_RUN.sub(r"\1\1\1\1", shape), size=10_000)


class TokenRows(FactLists):
    """For each word, a row for each of its tokens."""

    def __init__(self, vocabulary: marisa_trie.Trie) -> None:
        super().__init__(self._describe_words, np.zeros((0, IDS.stop), np.int32))
        self._vocabulary = vocabulary
        self._tokens = TextCache(self._describe_token, size=10_000)

    def _describe_words(self, spellings: Spellings, words: list[str]) -> tuple[Array, list[int]]:
        packed, counts, run_keys = bytearray(), [], []
        for word in words:
            tokens = TOKEN.findall(word)
            described = [self._tokens[token] for token in tokens]
            keys = [key for key, _, _ in described]
            is_whole = len(tokens) == 1
            word_vector = described[0][1] if is_whole else self._vector_id(word_form(word, tokens))
            word_shape = _WORD_SHAPE.pack(_hash(f"W{_shape(word)}") % HASH_BUCKETS)
            identity = _hash(word.lower() if word[1:].islower() else word)
            keys.append("")
            for index, (token, (key, vector, spelling)) in enumerate(
                zip(tokens, described, strict=True)
            ):
                run = 0
                if key and not keys[index - 1]:
                    run = keys.index("", index) - index
                    run_keys.append("".join(keys[index : index + run]))
                may_begin = token not in _NEVER_FIRST
                head = len(token), identity ^ index, run, 0, may_begin, vector, word_vector
                packed += _HEAD.pack(*head) + spelling + word_shape
            counts.append(len(tokens))
        rows = np.frombuffer(packed, np.int32).reshape(-1, IDS.stop)
        rows[rows[:, RUN_TOKENS] > 0, RUN_KEY] = spellings.numbers(run_keys)
        return rows, counts

    def _describe_token(self, token: str) -> tuple[str, int, bytes]:
        form = token_form(token)
        lower = form.lower()
        features = (
            f"w{lower}",
            f"p{lower[:2]}",
            f"p{lower[:3]}",
            f"p{lower[:5]}",
            f"s{lower[-2:]}",
            f"s{lower[-3:]}",
            f"s{lower[-5:]}",
            f"t{_shape(token)}",
        )
        hashes = _SPELLING.pack(*[_hash(feature) % HASH_BUCKETS for feature in features])
        return name_key(token), self._vector_id(form), hashes

    def _vector_id(self, form: str) -> int:
        """The vector of this spelling or another letter case of it; 0 if there is none."""
        if form.isprintable():
            for spelling in (form, form.lower(), form.upper(), form.capitalize()):
                found: int | None = self._vocabulary.get(spelling)
                if found is not None:
                    return found + 1
        return 0


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass")) >> 1


def _shape(text: str) -> str:
    return _SHORTENED[text[:20].translate(_SHAPES)]
