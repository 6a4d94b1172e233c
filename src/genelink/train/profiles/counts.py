"""Count the terms that each source gives each gene, in one pass and in bounded memory."""

from __future__ import annotations

import logging
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse

from genelink.cache import TextCache
from genelink.document import Document
from genelink.errors import InputError
from genelink.kb import readers
from genelink.kb.sources import SourceFolder
from genelink.kb.species import HUMAN, STRAINS
from genelink.kb.store import GeneTable
from genelink.link.profiles import description, human_ortholog, profile_terms
from genelink.manifest import Source, checksum
from genelink.ragged import Array, bounds_of
from genelink.text.tokens import WORD
from genelink.train import credits
from genelink.train.profiles import texts as corpus
from genelink.train.profiles.mentions import unambiguous_gene

MAX_VOCABULARY = 1 << 21
_BATCH_CHARACTERS = 50_000_000
_KEPT_TERMS = 1500
"""For each gene between batches: far more than a stored profile has."""
_MAX_GENES_OF_PAPER = 25
"""A paper that gene2pubmed links to more genes is a screen, and about none of them."""
_MIN_SHARE = 1 / _MAX_GENES_OF_PAPER
_CACHED_CHUNKS = 2_000_000

log = logging.getLogger(__name__)


class ProfileSource(StrEnum):
    DESCRIPTION = "Entrez description"
    GO = "GO terms"
    ABSTRACTS = "linked abstracts"
    SUMMARY = "RefSeq summary"
    MENTIONS = "mention contexts"


@dataclass
class Tally:
    frequencies: sparse.csr_array
    """Genes by terms: the sum, over a gene's texts, of 1 + log of the term's count."""
    texts: Array
    """How many texts each gene has. One about several genes is divided among them."""


@dataclass
class Counts:
    gene_ids: Array
    human: Array
    terms: list[str]
    document_frequency: Array
    documents: int
    tallies: dict[ProfileSource, Tally]
    credits: list[Source]

    @property
    def idf(self) -> Array:
        idf: Array = np.log((self.documents + 2) / (self.document_frequency + 1), dtype=np.float32)
        return idf


class _Vectorizer:
    """Numbers terms as they come. Columns past the vocabulary count mentions of each gene."""

    def __init__(self, table: GeneTable) -> None:
        self.terms: dict[str, int] = {}
        self._table = table
        self._chunks = TextCache(self._columns, _CACHED_CHUNKS)

    def __call__(self, texts: Iterable[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Each text's term frequencies and its counts of unambiguous mentions."""
        packed = [b"".join(map(self._chunks.__getitem__, text.split())) for text in texts]
        columns = np.frombuffer(bytearray().join(packed), np.int32)
        starts = bounds_of(list(map(len, packed))) // columns.itemsize
        shape = len(packed), MAX_VOCABULARY + len(self._table)
        counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
        counts.sum_duplicates()
        frequencies = counts[:, :MAX_VOCABULARY]
        frequencies.data = 1 + np.log(frequencies.data)
        return frequencies, counts[:, MAX_VOCABULARY:]

    def _columns(self, chunk: str) -> bytes:
        columns = array("i")
        for term in profile_terms(chunk):
            if term in self.terms or len(self.terms) < MAX_VOCABULARY:
                columns.append(self.terms.setdefault(term, len(self.terms)))
        if not chunk.isalpha() or chunk.isupper():
            rows = (unambiguous_gene(self._table, w) for w in WORD.findall(chunk) if len(w) > 2)
            columns.extend(MAX_VOCABULARY + row for row in rows if row is not None)
        return columns.tobytes()


class _Links:
    """gene2pubmed, by PMID. A gene's papers go to its human ortholog if it has one."""

    def __init__(self, table: GeneTable, sources: Path) -> None:
        folder = SourceFolder(sources)
        if not (path := folder.one("gene2pubmed")):
            raise InputError(f"{sources} holds no gene2pubmed. Download it from NCBI Gene.")
        self.credit = Source("NCBI Gene: gene2pubmed", "", "public domain", checksum(path))
        rows = readers.gene2pubmed(path, {*table.table_taxa, *STRAINS})
        pairs = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 2)
        self._genes, self._pmids = pairs[np.argsort(pairs[:, 1])].T.copy()
        self._table = table

    def rows(self, document: Document) -> list[int]:
        pmid = document.id or ""
        if not (pmid.isdecimal() and len(pmid) < 10):
            return []
        start, end = self._pmids.searchsorted([int(pmid), int(pmid) + 1])
        if end - start > _MAX_GENES_OF_PAPER:
            return []
        owners = set()
        for row in map(self._table.row, self._genes[start:end].tolist()):
            if row is not None:
                human = human_ortholog(self._table, row)
                owners.add(row if human is None else human)
        return sorted(owners)


def count_sources(
    data: Path, table: GeneTable, sources: Path, texts: Sequence[Path] = ()
) -> Counts:
    links, vectorize = _Links(table, sources), _Vectorizer(table)
    summaries = corpus.summaries(data)
    human = table.taxa == HUMAN
    # A gene with a human ortholog has no profile of its own.
    own = (human | ~np.isin(table.groups, table.groups[human])).tolist()

    def described(describe: Callable[[int], str]) -> Tally:
        frequencies, _ = vectorize(describe(row) if own[row] else "" for row in range(len(table)))
        return Tally(frequencies, np.sign(np.diff(frequencies.indptr)).astype(np.float32))

    tallies = {
        ProfileSource.DESCRIPTION: described(lambda row: description(table, row)),
        ProfileSource.GO: described(lambda row: " ".join(table.go_terms(row))),
        ProfileSource.SUMMARY: described(lambda row: summaries.get(table.ids.item(row), "")),
        ProfileSource.ABSTRACTS: described(lambda _: ""),
        ProfileSource.MENTIONS: described(lambda _: ""),
    }
    used = [
        *credits.sources(data, "text", "machine"),
        *(Source(path.name, "", "", checksum(path)) for path in texts if path.is_file()),
        links.credit,
        Source("RefSeq gene summaries", "", "public domain", checksum(data / corpus.SUMMARIES)),
        Source("Gene Ontology terms, from the gene table", "", "CC BY 4.0"),
    ]
    counts = Counts(table.ids, human, [], np.zeros(MAX_VOCABULARY, np.int64), 0, tallies, used)
    for batch in _batches(corpus.documents(data, texts)):
        frequencies, mentions = vectorize(document.text for document, _ in batch)
        counts.documents += len(batch)
        counts.document_frequency += np.bincount(frequencies.indices, minlength=MAX_VOCABULARY)
        linked = [links.rows(document) if whole else [] for document, whole in batch]
        _add(tallies[ProfileSource.ABSTRACTS], _matrix(linked, len(table)), frequencies, counts.idf)
        _add(tallies[ProfileSource.MENTIONS], mentions, frequencies, counts.idf)
        log.info("profiles: read %d texts", counts.documents)
    counts.terms = list(vectorize.terms)
    return counts


def _batches(items: Iterator[tuple[Document, bool]]) -> Iterator[list[tuple[Document, bool]]]:
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        characters += len(item[0].text)
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _matrix(lists: list[list[int]], width: int) -> sparse.csr_array:
    columns = np.fromiter(chain.from_iterable(lists), np.int32)
    starts = bounds_of(list(map(len, lists)))
    return sparse.csr_array(
        (np.ones(len(columns), np.float32), columns, starts), (len(lists), width)
    )


def _add(tally: Tally, genes: sparse.csr_array, frequencies: sparse.csr_array, idf: Array) -> None:
    """Divide each text among its genes, in proportion to their entries in `genes`."""
    shares = genes.copy()
    shares.data /= np.repeat(genes.sum(axis=1), np.diff(genes.indptr))
    shares.data[shares.data < _MIN_SHARE] = 0
    shares.eliminate_zeros()
    tally.texts += shares.sum(axis=0)
    total = tally.frequencies + shares.T.tocsr() @ frequencies
    tally.frequencies = keep_heaviest(total, total.data * idf[total.indices], _KEPT_TERMS)


def keep_heaviest(matrix: sparse.csr_array, weights: Array, limit: int) -> sparse.csr_array:
    """Cut each row, in place, to the entries with the largest `weights`."""
    for row in (np.diff(matrix.indptr) > limit).nonzero()[0]:
        start, end = matrix.indptr[row : row + 2]
        matrix.data[start + np.argpartition(-weights[start:end], limit)[limit:]] = 0
    matrix.eliminate_zeros()
    return matrix
