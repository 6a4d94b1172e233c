"""A gold set of any kind, with the metrics and the causes of error that its labels allow."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from genelink.document import Document, Mention
from genelink.errors import InputError
from genelink.evaluate import causes, metrics
from genelink.evaluate.biocreative import read_bc2gm, read_bc2gn
from genelink.formats import read_documents
from genelink.formats.source import Reporter, refuse


@dataclass(frozen=True)
class GoldSet:
    documents: list[Document]
    task: Literal["mentions", "bc2gm", "bc2gn"] = "mentions"

    @property
    def has_spans(self) -> bool:
        return self.task != "bc2gn"

    @property
    def has_ids(self) -> bool:
        return any(map(metrics.id_set, self.documents))

    def unlabelled(self) -> Iterator[Document]:
        """The texts alone, for a system to annotate."""
        return (Document(d.text, d.id, title_end=d.title_end) for d in self.documents)

    def pair(self, predictions: Iterable[Document]) -> list[Document | None]:
        """Each gold document's prediction, if any: by ID, and in order where an ID recurs."""
        by_id: defaultdict[str | None, deque[Document]] = defaultdict(deque)
        for prediction in _checked(predictions):
            by_id[prediction.id].append(prediction)
        paired = [by_id[d.id].popleft() if by_id[d.id] else None for d in self.documents]
        if not any(paired):
            raise InputError("No prediction has the ID of a gold document.")
        for gold, found in zip(self.documents, paired, strict=True):
            # Some tools swap characters (α for a) but keep the offsets, so only lengths must agree.
            if found and self.has_spans and len(found.text.rstrip()) != len(gold.text.rstrip()):
                raise InputError(
                    f"Document {gold.id} has another text in the predictions than in the gold "
                    "data, so their offsets can't be compared."
                )
        return paired

    def scores(
        self, found: Sequence[Document], lexicon: Collection[int] | None = None
    ) -> dict[str, metrics.Score]:
        gold, scores = self.documents, {}
        if self.has_ids:
            scores["ids"] = metrics.ids(gold, found, lexicon)
            scores["ids-averaged"] = metrics.ids_averaged(gold, found, lexicon)
        if self.task == "bc2gm":
            scores["spans-alternatives"] = metrics.spans_with_alternatives(gold, found)
        if self.has_spans:
            scores["spans"] = metrics.spans(gold, found)
        if self.has_spans and self.has_ids:
            scores["spans+ids"] = metrics.spans_and_ids(gold, found)
        return scores

    def errors(
        self,
        found: Sequence[Document],
        group: causes.OrthologGroup,
        lexicon: Collection[int] | None = None,
    ) -> Iterator[causes.Error]:
        families, has_ids = metrics.families_are_genes(self.documents), self.has_ids
        for expected, given in zip(self.documents, found, strict=True):
            if not self.has_spans:
                yield from causes.id_errors(expected, given, group, lexicon)
                continue
            yield from causes.span_errors(expected, given, families)
            if has_ids:
                yield from causes.link_errors(expected, given, families, group)


def read_gold(path: Path, report: Reporter = refuse, max_length: int | None = None) -> GoldSet:
    """A PubTator or JSON Lines file, a BC2GM folder or a BC2GN folder."""
    if not path.is_dir():
        gold = GoldSet(list(_checked(read_documents(path, report=report, max_length=max_length))))
    elif (path / "GENE.eval").exists():
        gold = GoldSet(read_bc2gm(path), "bc2gm")
    elif any(path.glob("*.genelist")):
        gold = GoldSet(read_bc2gn(path), "bc2gn")
    else:
        raise InputError(
            f"{path} is neither a BC2GM folder (with GENE.eval) nor a BC2GN folder "
            "(with a .genelist file). Give one of those, or a PubTator or JSON Lines file."
        )
    if not any(document.mentions for document in gold.documents):
        raise InputError(f"{path} has no gene labels to score against.")
    return gold


def count_misplaced(documents: Iterable[Document]) -> int:
    """How many gene and family labels were dropped because their offsets don't give their text."""
    labels = (label for document in documents for label in document.extras.get("misplaced", ()))
    return sum(isinstance(label, Mention) for label in labels)


def _checked(documents: Iterable[Document]) -> Iterator[Document]:
    """Number the documents that have no ID, and refuse labels that would silently not count."""
    for position, document in enumerate(documents, 1):
        if document.id is None:
            document.id = str(position)
        if document.extras.get("fields", {}).get("mentions"):
            raise InputError(
                f'The "mentions" of document {document.id} are not a list of objects like '
                '{"start": 0, "end": 4, "text": "TP53", "genes": [{"id": 7157}]}.'
            )
        yield document
