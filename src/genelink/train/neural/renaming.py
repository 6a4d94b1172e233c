"""Copies of labelled text in which other genes' symbols stand for the real ones.

The corpora hold few symbols of fish, plants or yeast, and repeat the famous human ones. Renaming
teaches the network to go by the context and the gene table rather than by memory.
"""

from __future__ import annotations

import random
import re
from collections.abc import Container, Iterator

from genelink.document import Document, Mention
from genelink.kb.store import GeneTable, GeneType
from genelink.text.sentences import split_sentences

_SYMBOL = re.compile(r"[A-Za-z]{2,6}(?:-?\d{1,2}[A-Za-z]?\d?)?")
_RENAMED_SHARE = 0.7


class Renamer:
    def __init__(self, table: GeneTable, words: Container[str], draw: random.Random) -> None:
        """Symbols that are also lower-case `words`, such as the fly's `cut`, are left out."""
        self._draw = draw
        self._symbols = []
        for taxon in table.table_taxa:
            rows = ((table.taxa == taxon) & (table.gene_types == GeneType.PROTEIN_CODING)).nonzero()
            symbols = [s for s in map(table.symbol, rows[0].tolist()) if _SYMBOL.fullmatch(s)]
            symbols = [s for s in symbols if not (s.isalpha() and s.islower() and s in words)]
            self._symbols += [symbols] if symbols else []

    def rename(self, document: Document) -> Document:
        """Symbols are replaced throughout, from one species. Abbreviations keep their letters."""
        symbols = self._draw.choice(self._symbols)
        new_names: dict[str, str] = {}
        text, mentions, copied = "", [], 0
        for mention in document.mentions:
            if mention.start < copied:
                continue
            name = mention.text
            if name not in new_names:
                is_symbol = _SYMBOL.fullmatch(name) and not (name.isalpha() and name.islower())
                is_free = mention.type == "Gene" and is_symbol and f"({name})" not in document.text
                renamed = is_free and self._draw.random() < _RENAMED_SHARE
                new_names[name] = self._draw.choice(symbols) if renamed else name
            text += document.text[copied : mention.start]
            name = new_names[name]
            mentions.append(Mention(len(text), len(text) + len(name), name, mention.type))
            text, copied = text + name, mention.end
        return Document(text + document.text[copied:], document.id, mentions)


def sentences_of(document: Document) -> Iterator[Document]:
    for start, end in split_sentences(document.text):
        mentions = [
            Mention(mention.start - start, mention.end - start, mention.text, mention.type)
            for mention in document.mentions
            if start <= mention.start and mention.end <= end
        ]
        yield Document(document.text[start:end], document.id, mentions)
