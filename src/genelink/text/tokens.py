"""Tokens, which split at letter, digit and punctuation boundaries, and the words they form."""

from __future__ import annotations

import re

from genelink.text.keys import DASHES, name_key

_GREEK = "\u0370-\u03ff"
_UNSPACED = "\u2e80-\ud7ff"  # Chinese, Japanese and Korean put no space around a Latin symbol.
_ALNUM = rf"[^\W_{_UNSPACED}]"
TOKEN = re.compile(rf"[^\W\d_{_GREEK}{_UNSPACED}]+|\d+|\S")
# A dash binds a number or a short suffix to its word, so `IL-6-induced` holds the word `IL-6`.
WORD = re.compile(
    rf"{_ALNUM}+(?:[{DASHES}](?:(?:\d|alpha|beta|gamma|kappa){_ALNUM}*|{_ALNUM}{{1,2}})"
    rf"(?!{_ALNUM}))*|\S"
)
_PLAIN_PUNCTUATION = {**dict.fromkeys(DASHES, "-"), "’": "'", "′": "'", "“": '"', "”": '"'}


def token_form(token: str) -> str:
    """The spelling under which a token has a word vector."""
    if token.isdigit():
        return token if len(token) < 3 else "0" * min(len(token), 5)
    if token.isascii():
        return token
    return _PLAIN_PUNCTUATION.get(token) or name_key(token) or token


def word_form(word: str, tokens: list[str]) -> str:
    """The spelling under which a whole word, made of these tokens, has a word vector."""
    return token_form(word) if len(tokens) == 1 else name_key(word) or word
