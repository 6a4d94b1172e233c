"""The gene table's names, as candidates for the dictionary and as evidence about a name."""

from __future__ import annotations

from genelink.kb.store import GeneTable, KeyFlag
from genelink.recognize.dictionary.entries import MAX_KEY_LENGTH
from genelink.recognize.dictionary.names import entry_key, split_terms

_FLAG_NAMES = [[str(flag.name) for flag in KeyFlag(bits)] for bits in range(1 << len(KeyFlag))]


class Listings:
    def __init__(self, table: GeneTable) -> None:
        self._table = table
        names = dict.fromkeys(entry.name for row in range(len(table)) for entry in table.names(row))
        by_key = {entry_key(terms): tuple(terms) for terms in map(split_terms, names)}
        self.names = {key: name for key, name in by_key.items() if 0 < len(key) <= MAX_KEY_LENGTH}
        """By entry key."""

    def of(self, key: str) -> list[str]:
        """What the table knows by this key, in any case, and whether it is a gene's name as is."""
        kinds = _FLAG_NAMES[self._table.flags(key.lower())]
        return [*kinds, "GENE"] if key in self.names else kinds
