"""Finds official symbols that the network has never seen, such as those of an added species."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from genelink.document import Span
from genelink.kb.store import GeneTable, NameKind
from genelink.recognize.neural.features import Passage
from genelink.text.keys import name_key
from genelink.text.tokens import WORD

_LEAST_LENGTH = 4
_SCORE = 0.9


def unseen_symbols(
    text: str, passage: Passage, spans: Sequence[Span], table: GeneTable
) -> Iterator[Span]:
    """A word that the unlabelled text never had, spelled just as a gene's symbol, is likely one."""
    for start in passage.starts[passage.begins_unseen_name].tolist():
        word = WORD.match(text, start)
        if not word or len(word[0]) < _LEAST_LENGTH:
            continue
        if any(span.start < word.end() and start < span.end for span in spans):
            continue
        entries = table.exact(name_key(word[0]))
        if any(entry.name == word[0] and entry.kind & NameKind.SYMBOL.value for entry in entries):
            yield Span(start, word.end(), score=_SCORE, tentative=True)
