"""Finds official symbols that the network has never seen, such as those of an added species."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from genelink.document import Span
from genelink.kb.store import GeneTable, NameKind
from genelink.recognize.neural.batch import Batch
from genelink.text.keys import name_key
from genelink.text.tokens import WORD

_LEAST_LENGTH = 4
_SCORE = 0.9


def add_unseen_symbols(
    texts: Sequence[str], batch: Batch, spans: Sequence[list[Span]], table: GeneTable
) -> None:
    """A word that the unlabelled text never had, spelled just as a gene's symbol, is likely one.

    `texts` and `spans` have an entry for each of the batch's passages.
    """
    tokens = batch.tokens.begins_unseen_name.nonzero()[0]
    lanes = batch.offsets.searchsorted(tokens, side="right") - 1
    for lane, start in zip(lanes.tolist(), batch.tokens.starts[tokens].tolist(), strict=True):
        word, own = WORD.match(texts[lane], start), spans[lane]
        if not word or len(word[0]) < _LEAST_LENGTH:
            continue
        place = bisect_left(own, (word.end(),))
        if place and start < own[place - 1].end:
            continue
        entries = table.exact(name_key(word[0]))
        if any(entry.name == word[0] and entry.kind & NameKind.SYMBOL.value for entry in entries):
            own.insert(place, Span(start, word.end(), score=_SCORE, tentative=True))
