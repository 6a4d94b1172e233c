"""A name as the dictionary sees it: its terms, its key and its spelling features."""

from __future__ import annotations

import re
from collections.abc import Sequence

from genelink.cache import TextCache
from genelink.text.keys import DASHES, name_key
from genelink.text.tokens import TOKEN, WORD, token_form

Terms = Sequence[str]
"""A name's words and punctuation marks, less its free-standing dashes."""

_REPEATS = re.compile(r"(.)\1+")
_LONGEST_SPELLING = 30


def split_terms(name: str) -> list[str]:
    return [word for word in WORD.findall(name) if word not in DASHES]


def _term_key(term: str) -> str:
    return name_key(term) or (term if term.isascii() and term.isprintable() else "?")


term_key = TextCache(_term_key, 1 << 19).__getitem__


def entry_key(terms: Terms) -> str:
    """Spacing and case are dropped, but a lone word keeps its case: `WAS` is not `was`."""
    if len(terms) == 1 and terms[0].isalpha() and terms[0].isascii():
        return terms[0]
    return "".join(map(term_key, terms))


def shape(word: str) -> str:
    """`Hsp70` gives `Aaa00`."""
    return "".join(
        "A" if char.isupper() else "a" if char.isalpha() else "0" if char.isdigit() else char
        for char in _plain(word)
    )


brief_shape = TextCache(lambda word: _REPEATS.sub(r"\1", shape(word)), 1 << 19).__getitem__


def _plain(word: str) -> str:
    """The word in ASCII, as the training sentences are written."""
    if not word.isascii():
        word = "".join(t if t.isdigit() else token_form(t) for t in TOKEN.findall(word))
    return "".join(char if " " < char <= "~" else "?" for char in word[:_LONGEST_SPELLING])


def outline(word: str) -> list[str]:
    """The few features that are worth having for a word in any role."""
    return [f"w={term_key(word)}", f"b={brief_shape(word)}", f"s3={_plain(word)[-3:].lower()}"]


def spelling(word: str) -> list[str]:
    """The outline, with the word's affixes, character n-grams and tokens."""
    plain = _plain(word)
    lower = plain.lower()
    features = [*outline(word), f"W={plain}", f"S={shape(word)[:8]}"]
    features += [f"p{size}={lower[:size]}" for size in (2, 3, 4) if size < len(lower)]
    features += [f"s{size}={lower[-size:]}" for size in (1, 2, 4, 5) if size < len(lower)]
    features += [f"g={lower[at : at + 3]}" for at in range(1, len(lower) - 3)]
    if len(tokens := TOKEN.findall(lower)) > 1:
        features += [f"t={token}" for token in tokens]
    return list(dict.fromkeys(features))
