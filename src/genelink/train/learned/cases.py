"""Labelled documents as the linker meets them: with spans from a recognizer that is new to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from genelink.document import Document, Span
from genelink.kb.store import GeneTable
from genelink.link.learned.reading import Reading, Sense
from genelink.link.learned.usage import NO_GENE, Counts
from genelink.recognize import Recognizer
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText
from genelink.train import corpora

FOLDS = 5
CORPUS_WEIGHTS = {"gnormplus": 1.0, "nlm-gene": 1.0, "biored": 1.0, "bc6pm": 0.7, "bioid": 0.25}


@dataclass
class Case:
    corpus: str
    document: Document
    parsed: ParsedText
    spans: list[Span]

    @property
    def fold(self) -> int:
        return corpora.fold_of(self.document, FOLDS)

    @property
    def weight(self) -> float:
        return CORPUS_WEIGHTS[self.corpus]

    def answers(self, reading: Reading, sense: Sense) -> set[int]:
        """The gold genes at a sense's mentions."""
        spans = [reading.spans[index] for index in sense.spans]
        return {
            gene.id
            for mention in self.document.mentions
            if any(span.start < mention.end and mention.start < span.end for span in spans)
            for gene in mention.genes
        }


def make_cases(
    corpus: str, documents: Sequence[Document], recognizers: Sequence[Recognizer]
) -> list[Case]:
    """`recognizers` holds one for each fold of `corpora.fold_of`, trained without that fold."""
    cases = []
    for fold, recognizer in enumerate(recognizers):
        held_out = [document for document in documents if corpora.fold_of(document) == fold]
        texts = [ParsedText(document.text) for document in held_out]
        for fields in zip(held_out, texts, recognizer.recognize(texts), strict=True):
            cases.append(Case(corpus, *fields))
    return cases


def count_uses(table: GeneTable, documents: Iterable[Document]) -> Counts:
    """In how many documents each name has each gene. Enumerations and complexes are left out."""
    uses: set[tuple[str | None, str, int]] = set()
    for document in documents:
        for mention in document.mentions:
            ids = [gene.id for gene in mention.genes] if mention.type == "Gene" else [NO_GENE]
            rows = [row for row in map(table.row, ids) if row is not None]
            if (key := name_key(mention.text)) and len({table.groups[row] for row in rows}) <= 1:
                uses.update((document.id, key, gene_id) for gene_id in ids)
    return Counter((key, gene_id) for _, key, gene_id in uses)
