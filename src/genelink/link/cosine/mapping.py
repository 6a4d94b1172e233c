"""Entity mapping: from a name to the genes that it may mean, whatever the text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from genelink.cache import TextCache
from genelink.link.cosine.lexicon import Lexicon, Synonym
from genelink.link.cosine.settings import Departure, Settings
from genelink.link.learned.variants import Rewrite, variants
from genelink.text.enumerations import expand_enumeration
from genelink.text.keys import name_terms

MAX_NAME_LENGTH = 200
_CACHED_NAMES = 50_000
_SAFE_REWRITES = (
    Rewrite.NONE,
    Rewrite.TRIMMED,
    Rewrite.PARENTHESIS,
    Rewrite.MICRO_RNA,
    Rewrite.SPECIES_PREFIX,
)
_INNER_PARENTHESES = re.compile(r"(?<=\S)\(([^()]*)\)|\(([^()]*)\)(?=\w)")
# A description and then a symbol: `testis-determining gene SRY`.
_APPOSITION = re.compile(r".*[a-z]{4},? ((?=\S*[A-Za-z])(?=\S+[A-Z\d])\S{3,})(?: gene| protein)?")
_GENERIC = frozenset("human mrna cdna promoter".split())


class Match(NamedTuple):
    name: str
    """The mention, or the part of it that was looked up."""
    kind: str
    """`exact`, `variant` or `approximate`."""
    synonyms: Sequence[Synonym]


class Mapper:
    def __init__(self, lexicon: Lexicon) -> None:
        self._exact = TextCache(lexicon.exact, _CACHED_NAMES, MAX_NAME_LENGTH)
        self._search = TextCache(lexicon.search, _CACHED_NAMES, MAX_NAME_LENGTH)
        self._trimmed = TextCache(self._trim, _CACHED_NAMES, MAX_NAME_LENGTH)
        self._members = TextCache(self._enumerate, _CACHED_NAMES, MAX_NAME_LENGTH)

    def map(self, name: str, settings: Settings) -> list[Match]:
        """One match for a name, one for each name that it lists, or none."""
        if len(name) > MAX_NAME_LENGTH:
            return []
        if match := self._match_exactly(name, settings):
            return [match]
        parts = self._members[name] if Departure.ENUMERATIONS in settings.departures else []
        if not parts and "/" in name:
            parts = [part.strip() for part in name.split("/")]
        matches = [match for part in parts if (match := self._match_exactly(part, settings))]
        return matches or self._match_approximately(name, settings)

    def _match_exactly(self, name: str, settings: Settings) -> Match | None:
        if synonyms := self._exact[name]:
            return Match(name, "exact", synonyms)
        return self._trimmed[name] if Departure.TRIMMING in settings.departures else None

    def _match_approximately(self, name: str, settings: Settings) -> list[Match]:
        if settings.min_bm25 is None:
            return []
        synonyms, score = self._search[name]
        if Departure.SAME_WORDS in settings.departures:
            synonyms = [synonym for synonym in synonyms if _words(synonym.name) == _words(name)]
        passes = synonyms and score > settings.min_bm25
        return [Match(name, "approximate", synonyms)] if passes else []

    def _trim(self, name: str) -> Match | None:
        # The parentheses of `poly(A)` are part of the name, unlike those of an aside.
        rewritten = variants(_INNER_PARENTHESES.sub(r" \1\2 ", name.removeprefix("a ")).strip())
        spellings = [spelling for spelling, how in rewritten.items() if how in _SAFE_REWRITES]
        if symbol := _APPOSITION.fullmatch(name):
            spellings.append(symbol[1])
        return next(
            (Match(s, "variant", self._exact[s]) for s in spellings if self._exact[s]), None
        )

    def _enumerate(self, name: str) -> list[str]:
        return expand_enumeration(name, lambda part: bool(self._exact[part] or self._trimmed[part]))


def _words(name: str) -> set[str]:
    return set(name_terms(name)) - _GENERIC
