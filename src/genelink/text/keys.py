"""Keys under which different spellings of one name meet."""

from __future__ import annotations

import re
import unicodedata
from sys import intern

from genelink.cache import TextCache

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
        "sigma tau upsilon phi chi psi omega".split(),
        strict=True,
    )
)
DASHES = "-‐‑‒–—−"
"""The hyphen comes first, so that this can open a regular expression's character class."""
ROMAN = {
    numeral: str(value)
    for value, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii xiii".split(), 1)
}

# Typesetters put the German sharp s for beta, and several Latin letters for Greek ones.
_LOOKALIKES = {"ß": "beta", "ɑ": "alpha", "ɛ": "epsilon", "ɣ": "gamma", "ĸ": "kappa"}
_SPELLED = {**GREEK, **_LOOKALIKES}
_SPELL_OUT = str.maketrans({letter: f" {name} " for letter, name in _SPELLED.items()})
_ASCII_KEY = bytes(range(256)).lower(), bytes(n for n in range(128) if not chr(n).isalnum())
_NOT_KEY = re.compile(r"[^a-z0-9]+")
_LETTERS_OR_DIGITS = re.compile(r"[a-z]+|[0-9]+")
_GLUED_GREEK = re.compile(r"(alpha|beta|gamma|delta|epsilon|kappa|zeta|theta)")
_LETTER_NUMBERS = {"alpha": "a", "beta": "b", "gamma": "g", "delta": "d", "epsilon": "e"}
_CANONICAL_TERMS = {**ROMAN, **_LETTER_NUMBERS, "kappa": "k", "zeta": "z", "tumour": "tumor"}
_FILLER = frozenset(
    "the of for and in to with by gene protein type isoform subunit member chain homolog "
    "homologue polypeptide precursor".split()
)


def fold(text: str) -> str:
    """Lower case, with Greek letters spelled out and accents split from their letters."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", text).lower().translate(_SPELL_OUT)


def name_key(name: str) -> str:
    """Letters and digits alone: `TNF-α` and `tnf alpha` both give `tnfalpha`.

    The key of a text is the concatenation of its tokens' keys, so one trie finds names in text.
    """
    if name.isascii():
        return name.lower() if name.isalnum() else name.encode().translate(*_ASCII_KEY).decode()
    return _NOT_KEY.sub("", fold(name))


def name_terms(name: str) -> list[str]:
    """A name's content words, with plurals, numerals and Greek letters in one form."""
    return [term for chunk in name.split() for term in _CHUNK_TERMS[chunk]]


def chunk_terms(chunk: str) -> tuple[str, ...]:
    """The `name_terms` of a text without spaces, worked out afresh."""
    terms = []
    for term in _LETTERS_OR_DIGITS.findall(" ".join(_GLUED_GREEK.split(fold(chunk)))):
        if len(term) > 4 and term[-1] == "s" and term[-2] not in "siu":
            term = term[:-1]
        if term not in _FILLER:
            terms.append(intern(_CANONICAL_TERMS.get(term, term)))
    return tuple(terms)


_CHUNK_TERMS = TextCache(chunk_terms, size=30_000)


def bag_key(name: str) -> str:
    """A key blind to word order: `type 2 receptor for X` meets `X receptor II`."""
    return " ".join(sorted(name_terms(name)))
