"""One-word names that can mean only one gene, for finding its contexts in unlabelled text."""

from __future__ import annotations

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, KeyFlag, NameEntry, NameKind
from genelink.link.profiles import human_ortholog
from genelink.text.keys import name_key

_NOT_ONE_GENE = (KeyFlag.FAMILY | KeyFlag.CELL_LINE | KeyFlag.SPECIES).value
_DOMINANCE = 10
"""A symbol is its gene's alone if that has this many times the papers of its other bearers."""


def unambiguous_gene(table: GeneTable, word: str) -> int | None:
    """The row of the gene whose profile should take the text around this word."""
    key = name_key(word)
    letters = sum(map(str.isalpha, key))
    flags = table.flags(key)
    if letters < 2 or not flags or flags & _NOT_ONE_GENE:
        return None
    numbered = letters < len(key)
    if not numbered and (letters < 4 or not word.isupper()):
        return None
    entries = table.exact(key)
    if human := [entry for entry in entries if table.taxa.item(entry.row) == HUMAN]:
        return _human_gene(table, human, synonyms=numbered and letters > 2)
    spelled = {e.row for e in entries if e.kind & NameKind.SYMBOL.value and e.name == word}
    groups = {table.groups.item(entry.row) for entry in entries}
    if not numbered or letters < 3 or len(spelled) != 1 or len(groups) != 1:
        return None
    row = spelled.pop()
    ortholog = human_ortholog(table, row)
    return row if ortholog is None else ortholog


def _human_gene(table: GeneTable, entries: list[NameEntry], synonyms: bool) -> int | None:
    """Synonyms count only if they have a number: without one, many are acronyms, as COPD is."""
    rows = {entry.row for entry in entries}
    official = {entry.row for entry in entries if entry.kind & NameKind.SYMBOL.value}
    if len(rows) == 1:
        return rows.pop() if synonyms or official else None
    if len(official) != 1:
        return None
    row = official.pop()
    others = sum(table.publications.item(other) for other in rows - {row})
    return row if table.publications.item(row) >= _DOMINANCE * others else None
