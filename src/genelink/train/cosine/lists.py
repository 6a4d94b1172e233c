"""The list of families and cell lines that stands in for Wikipedia's."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from genelink.document import Document
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable, GeneType, KeyFlag, NameKind
from genelink.link.cosine.lists import singular_key
from genelink.text.keys import name_key

_BEFORE_CELLS = re.compile(r"(?<!\S)(\S+) (?:cells|cell lines?)\b")
_MIN_CELL_USES = 2
_MIN_CELL_SHARE = 0.2
_WORD_BREAK = re.compile(r"[\s,-]+")
_DESCRIPTIVE = re.compile(r"(?=.*[a-z]{5})(?!.*\b(?:alpha|beta|gamma|delta|[A-Z]|I+)$)\D+")
_OFFICIAL = (NameKind.SYMBOL | NameKind.FULL_NAME).value
_MAX_PHRASE_WORDS = 5
_MIN_CLASS_SIZE = 4


def table_families(table: GeneTable) -> set[str]:
    """The keys of the table's families, less those that amount to one human gene."""
    keys = map(
        table.keys.restore_key, (table.key_flags & KeyFlag.FAMILY.value).nonzero()[0].tolist()
    )
    return {
        key
        for key in keys
        if len(table.family_members(key)) > 1
        or len({entry.row for entry in table.exact(key) if table.taxa[entry.row] == HUMAN}) != 1
    }


def class_names(table: GeneTable) -> set[str]:
    """Synonyms that only describe a gene, since several other genes' names contain them.

    NCBI lists `GTP-binding protein` and `helicase` among the names of single genes. A gene keeps
    such a name, as `glucocorticoid receptor`, if it has more papers than all those others.
    """
    coding = (table.taxa == HUMAN) & (table.gene_types == GeneType.PROTEIN_CODING)
    entries = [e for row in (table.taxa == HUMAN).nonzero()[0].tolist() for e in table.names(row)]
    bearers: dict[str, set[int]] = defaultdict(set)
    for entry in entries:
        if _DESCRIPTIVE.fullmatch(entry.name):
            bearers[name_key(entry.name)].add(entry.row)
    others: dict[str, set[int]] = defaultdict(set)
    for entry in entries:
        for phrase in _phrases(entry.name) if coding[entry.row] else ():
            if phrase in bearers and entry.row not in bearers[phrase]:
                others[phrase].add(entry.row)
    official = {name_key(entry.name) for entry in entries if entry.kind & _OFFICIAL}
    return {
        key
        for key, rows in others.items()
        if len(rows) >= _MIN_CLASS_SIZE
        and key not in official
        and table.publications[list(bearers[key])].max() <= table.publications[list(rows)].sum()
    }


def _phrases(name: str) -> Iterator[str]:
    words = [name_key(word) for word in _WORD_BREAK.split(name)]
    for start in range(len(words)):
        yield from accumulate(words[start : start + _MAX_PHRASE_WORDS])


def cell_lines(table: GeneTable, unlabelled: Iterable[Document]) -> set[str]:
    """The table's cell lines that text uses as such. Obscure ones share names with many genes."""
    words: Counter[str] = Counter()
    before_cells: Counter[str] = Counter()
    for document in unlabelled:
        if " cell" in document.text:
            before_cells.update(_BEFORE_CELLS.findall(document.text))
        words.update(document.text.split())
    return {
        name_key(word)
        for word, count in before_cells.items()
        if count >= max(_MIN_CELL_USES, _MIN_CELL_SHARE * words[word])
        and not word.islower()
        and table.flags(name_key(word)) & KeyFlag.CELL_LINE.value
    }


def amend(listed: Iterable[str], table: GeneTable, labelled: Iterable[Document]) -> set[str]:
    """Add the names that most abstracts label as families, and drop those labelled as genes."""
    votes = Counter(listed)
    for document in labelled:
        for key, kind in {(singular_key(m.text), m.type) for m in document.mentions}:
            votes[key] += 1 if kind == "FamilyName" else -1
    # Many families are named after their first member, so an official symbol needs a second vote.
    return {
        key
        for key, count in votes.items()
        if key and count > (1 if table.flags(key) & KeyFlag.SYMBOL.value else 0)
    }
