"""The synonyms that mentions are mapped to: a gene table's, or those of a lexicon file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genelink.errors import InputError
from genelink.kb import readers
from genelink.kb.arrays import load_array, save_array
from genelink.kb.bm25 import Bm25Index
from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.cosine.terms import index_terms
from genelink.ragged import Array, bounds_of
from genelink.text.keys import name_key

_MAX_TIES = 12


class Synonym(NamedTuple):
    gene_id: int
    name: str


@dataclass(frozen=True)
class SynonymIndex:
    """BM25 over a lexicon. Synonyms with the same terms are one document, with several genes."""

    bm25: Bm25Index
    starts: Array
    gene_ids: Array

    @classmethod
    def build(cls, synonyms: Iterable[Synonym]) -> SynonymIndex:
        genes: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for gene_id, name in synonyms:
            if terms := index_terms(name):
                genes[tuple(sorted(terms))].add(gene_id)
        # The index ranks short documents first, and in that order its arrays compress best.
        documents = sorted(genes, key=len)
        ids = [gene_id for document in documents for gene_id in sorted(genes[document])]
        starts = bounds_of([len(genes[document]) for document in documents])
        return cls(Bm25Index.build(documents), starts, np.array(ids, np.int64))

    @classmethod
    def open(cls, folder: Path) -> SynonymIndex:
        starts = np.cumsum(load_array(folder, "sizes"), dtype=np.int64)
        return cls(Bm25Index.open(folder), starts, load_array(folder, "gene_ids"))

    def save(self, folder: Path) -> None:
        self.bm25.save(folder)
        save_array(folder, "sizes", np.diff(self.starts, prepend=0))
        save_array(folder, "gene_ids", self.gene_ids)

    def best(self, terms: Sequence[str]) -> tuple[list[int], float]:
        """The genes of the top-scoring synonyms, and that score."""
        found = self.bm25.search(terms, _MAX_TIES)
        top = found[0][1] if found else 0.0
        spans = (slice(*self.starts[doc : doc + 2]) for doc, score in found if score == top)
        return sorted({gene for span in spans for gene in self.gene_ids[span].tolist()}), top


class Lexicon(ABC):
    def __init__(self, table: GeneTable) -> None:
        self.table = table

    @abstractmethod
    def exact(self, name: str) -> list[Synonym]:
        """The synonyms that differ from a name at most in case, spaces and punctuation."""

    @abstractmethod
    def names(self, gene_id: int) -> Sequence[str]: ...

    @abstractmethod
    def gene_ids(self) -> Iterable[int]: ...

    @cached_property
    def index(self) -> SynonymIndex:
        return SynonymIndex.build(
            Synonym(g, name) for g in self.gene_ids() for name in self.names(g)
        )

    def search(self, name: str) -> tuple[list[Synonym], float]:
        """The synonyms with the highest BM25 score, one for each gene, and that score."""
        terms = index_terms(name)
        genes, score = self.index.best(terms)
        wanted = set(terms)

        def closeness(synonym: str) -> tuple[int, int]:
            has = index_terms(synonym)
            return len(wanted.intersection(has)), -len(has)

        return [Synonym(gene, max(self.names(gene), key=closeness)) for gene in genes], score


class TableLexicon(Lexicon):
    """The names that a gene table has for some species."""

    def __init__(
        self, table: GeneTable, taxa: Collection[int] = (HUMAN,), index: SynonymIndex | None = None
    ) -> None:
        """Without `index`, one is built when the first name needs it."""
        super().__init__(table)
        self._taxa = frozenset(taxa)
        if index is not None:
            self.index = index

    def exact(self, name: str) -> list[Synonym]:
        table = self.table
        return [
            Synonym(table.ids.item(entry.row), entry.name)
            for entry in table.exact(name_key(name))
            if table.taxa.item(entry.row) in self._taxa
        ]

    def names(self, gene_id: int) -> Sequence[str]:
        row = self.table.row(gene_id)
        return [] if row is None else [entry.name for entry in self.table.names(row)]

    def gene_ids(self) -> Iterable[int]:
        return list(self.table.ids[np.isin(self.table.taxa, list(self._taxa))].tolist())


class ListedLexicon(Lexicon):
    """Any list of synonyms by gene ID. A gene that the table lacks is taken to be human."""

    def __init__(self, table: GeneTable, names: Mapping[int, Sequence[str]]) -> None:
        super().__init__(table)
        self._names = names
        self._by_key: dict[str, list[Synonym]] = defaultdict(list)
        for gene_id, synonyms in names.items():
            for name in synonyms:
                self._by_key[name_key(name)].append(Synonym(gene_id, name))
        self._by_key.pop("", None)

    @classmethod
    def read(cls, table: GeneTable, path: Path) -> ListedLexicon:
        """From lines of a gene ID and its names, between tabs, as in BioCreative II's lexicon."""
        names: dict[int, list[str]] = defaultdict(list)
        for number, line in enumerate(readers.lines(path), 1):
            if cells := [cell.strip() for cell in line.split("\t") if cell.strip()]:
                if not cells[0].isdecimal():
                    raise InputError(
                        f"{path}, line {number}: expected a gene ID and its names, between tabs."
                    )
                names[int(cells[0])] += cells[1:]
        return cls(table, names)

    def exact(self, name: str) -> list[Synonym]:
        return self._by_key.get(name_key(name), [])

    def names(self, gene_id: int) -> Sequence[str]:
        return self._names.get(gene_id, ())

    def gene_ids(self) -> Iterable[int]:
        return self._names.keys()
