"""Results as a pandas frame."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from genelink.document import Document
from genelink.errors import UsageError
from genelink.extras import needs_extra

if TYPE_CHECKING:
    import pandas

# Nullable types keep a gene ID from turning into 7157.0 beside an unlinked mention.
_COLUMNS = {
    "document": "int64",
    "document_id": "string",
    "start": "int64",
    "end": "int64",
    "mention": "string",
    "type": "string",
    "gene_id": "Int64",
    "symbol": "string",
    "taxon": "Int64",
    "confidence": "Float64",
}


def to_pandas(documents: Document | Iterable[Document]) -> pandas.DataFrame:
    """A row for each gene of each mention, and one with no gene for an unlinked mention.

    `document` counts the documents from 0, to join the rows to the table that the texts came from.
    """
    with needs_extra("pandas", "Making a frame"):
        import pandas

    listed = [documents] if isinstance(documents, Document) else documents
    # As objects, so that no ID passes through a float on its way.
    frame = pandas.DataFrame(_rows(listed), columns=list(_COLUMNS), dtype=object)
    return frame.astype(_COLUMNS)


def _rows(documents: Iterable[Document]) -> Iterator[tuple[object, ...]]:
    for number, document in enumerate(documents):
        if not isinstance(document, Document):
            raise UsageError("to_pandas() takes annotated documents, as in nlp.pipe(texts).")
        for mention in document.mentions:
            place = (number, document.id, mention.start, mention.end, mention.text, mention.type)
            genes: list[tuple[object, ...]] = [
                (g.id, g.symbol, g.taxon, g.confidence) for g in mention.genes
            ]
            yield from ((*place, *gene) for gene in genes or [(None,) * 4])
