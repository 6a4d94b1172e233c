"""A user's own names, and where they stand in a text."""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, pairwise
from typing import NamedTuple

from genelink.cache import TextCache
from genelink.kb.store import GeneTable
from genelink.names.lookup import Lookup
from genelink.text.keys import DASHES, fold, name_key
from genelink.text.parsed import ParsedText
from genelink.text.tokens import WORD

_MAX_CASED_LENGTH = 5
_RUN = re.compile(r"[a-z]+|[0-9]+")
_PUNCTUATION = re.compile(rf"[^{DASHES}\w\s]")


class OwnName(NamedTuple):
    name: str
    gene_ids: tuple[int, ...]
    """Empty if the name is blocked. Those of one species all count, as in a complex."""

    def is_written_as(self, text: str) -> bool:
        """For a text with the same key. Short names of letters alone are often words, too."""
        if self.name.isalpha() and self.name.isascii() and len(self.name) <= _MAX_CASED_LENGTH:
            return text == self.name or (self.name.islower() and text == self.name.capitalize())
        stray = set(_PUNCTUATION.findall(text)) - set(self.name)
        return not stray and _breaks(text, strict=True) <= _breaks(self.name, strict=False)


def _breaks(text: str, strict: bool) -> set[int]:
    """The places in a text's key where it is divided.

    If `strict`, only where that makes another name: `IL-1 2` isn't IL-12, nor `a goal` Agoal.
    """
    folded = fold(text)
    runs = list(_RUN.finditer(folded))
    places = accumulate(len(run[0]) for run in runs)
    if not strict:
        return set(places)
    return {
        place
        for place, (first, second) in zip(places, pairwise(runs), strict=False)
        if first[0].isdigit() == second[0].isdigit()
        and (first[0].isdigit() or (text.isascii() and " " in folded[first.end() : second.start()]))
    }


class OwnNames:
    def __init__(self, names: Iterable[OwnName]) -> None:
        listed = sorted(names)
        self._by_key: dict[str, list[OwnName]] = defaultdict(list)
        for own in listed:
            self._by_key[name_key(own.name)].append(own)
        self._keys = sorted(self._by_key)
        self._word_keys = TextCache(name_key, size=100_000)
        self._opens_name = TextCache(self._is_prefix, size=100_000)
        self.fingerprint = hashlib.sha256(ascii(listed).encode()).hexdigest()[:12]

    def get(self, text: str) -> OwnName | None:
        """The name that this whole text is, preferring one in the very same spelling."""
        fitting = [own for own in self._by_key.get(name_key(text), ()) if own.is_written_as(text)]
        return min(fitting, key=lambda own: own.name != text, default=None)

    def short_forms(self, parsed: ParsedText) -> dict[str, OwnName]:
        """The abbreviations that a text defines for own names."""
        return {
            parsed.text[slice(*short)]: own
            for short, long, _ in parsed.abbreviations
            if (own := self.get(parsed.text[slice(*long)]))
        }

    def find(self, parsed: ParsedText) -> Iterator[tuple[int, int, OwnName]]:
        """Whole words only, in order, and the longest name where several begin."""
        text, short_forms, done = parsed.text, self.short_forms(parsed), 0
        words = list(WORD.finditer(text))
        for first, word in enumerate(words):
            key = self._word_keys[word[0]]
            if word.start() < done or not key:
                continue
            found = short_forms.get(word[0])
            end, last = word.end(), first
            while self._opens_name[key]:
                if key in self._by_key and (
                    own := self.get(text[word.start() : words[last].end()])
                ):
                    found, end = own, words[last].end()
                following = self._next_word(words, last)
                if following is None:
                    break
                key, last = key + self._word_keys[words[following][0]], following
            if found:
                done = _with_closing_marks(text, end, found.name)
                yield word.start(), done, found

    def _next_word(self, words: list[re.Match[str]], last: int) -> int | None:
        """A few marks may stand between two words of a name."""
        ahead = range(last + 1, min(last + 5, len(words)))
        return next((at for at in ahead if self._word_keys[words[at][0]]), None)

    def _is_prefix(self, key: str) -> bool:
        at = bisect_left(self._keys, key)
        return at < len(self._keys) and self._keys[at].startswith(key)


def ortholog_names(table: GeneTable, gene_ids: Mapping[str, int]) -> OwnNames:
    """Names that each stand for a gene or its ortholog. Genes that the table lacks are left out."""
    lookup = Lookup(table)
    rows = {name: table.row(table.history.current(gene)) for name, gene in gene_ids.items()}
    return OwnNames(
        OwnName(name, tuple(map(table.ids.item, lookup.with_orthologs(row))))
        for name, row in rows.items()
        if row is not None
    )


def _with_closing_marks(text: str, end: int, name: str) -> int:
    """Takes in the bracket of `Su(H)`, or the plus of `Foo1+`."""
    marks = name[len(name.rstrip(")]+'′*")) :]
    return end + len(marks) if text.startswith(marks, end) else end
