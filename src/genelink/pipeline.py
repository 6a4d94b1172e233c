"""The flow from text to linked mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from genelink.document import Candidate, Document, Gene, Mention, Span
from genelink.errors import InputError, UsageError
from genelink.link import Linker
from genelink.recognize import Recognizer
from genelink.text.parsed import ParsedText

MAX_TEXT_LENGTH = 10_000_000
"""Characters in one document: about thirty long papers."""
_BATCH_CHARACTERS = 400_000
_BATCH_DOCUMENTS = 1024


class Pipeline:
    """Annotates text. Get one from `genelink.load()`."""

    def __init__(self, recognizer: Recognizer, linker: Linker, provenance: dict[str, Any]) -> None:
        self.recognizer = recognizer
        self.linker = linker
        self.provenance = provenance
        """The versions and options that determine the answers."""

    def annotate(self, text: str | Document) -> Document:
        """Find and link the genes of one text."""
        return self._annotate_batch([_as_document(text)])[0]

    def pipe(self, texts: Iterable[str | Document]) -> Iterator[Document]:
        """Annotate many texts lazily, in batches and in order."""
        if isinstance(texts, str):
            raise UsageError("pipe() takes several texts. Call annotate() for a single one.")
        return (doc for batch in batches(texts) for doc in self._annotate_batch(batch))

    def link(self, name: str, context: str = "") -> list[Candidate]:
        """Rank the genes that a bare name may mean, given any text about it."""
        return self.linker.rank(_as_document(name).text, _as_document(context).text)

    def explain(self, document: Document) -> list[list[Candidate]]:
        """For each mention of an annotated document, its likeliest genes with their evidence."""
        text = ParsedText(_as_document(document).text)
        found = {span[:2]: span for span in self.recognizer.recognize([text])[0]}
        spans = [found.get((m.start, m.end), Span(m.start, m.end)) for m in document.mentions]
        return self.linker.explain(text, spans)

    def _annotate_batch(self, documents: list[Document]) -> list[Document]:
        texts = [ParsedText(document.text) for document in documents]
        spans = self.recognizer.recognize(texts)
        genes = self.linker.link(texts, spans)
        return [
            replace(document, mentions=mentions(document.text, *found))
            for document, *found in zip(documents, spans, genes, strict=True)
        ]


def mentions(text: str, spans: list[Span], genes: list[list[Gene]]) -> list[Mention]:
    """A tentative span stays only if it was linked."""
    return [
        Mention(
            span.start,
            span.end,
            text[span.start : span.end],
            "Gene" if linked else span.type,
            linked,
        )
        for span, linked in zip(spans, genes, strict=True)
        if linked or not span.tentative
    ]


def _as_document(text: str | Document) -> Document:
    document = text if isinstance(text, Document) else Document(text)
    if not isinstance(document.text, str):
        raise UsageError(f"Expected a text as a str, not {type(document.text).__name__}.")
    if len(document.text) > MAX_TEXT_LENGTH:
        raise InputError(
            f"A text has {len(document.text):,} characters, and the limit is "
            f"{MAX_TEXT_LENGTH:,}. Split it into its documents."
        )
    return document


def batches(texts: Iterable[str | Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    try:
        for text in texts:
            batch.append(_as_document(text))
            characters += len(batch[-1].text)
            if characters >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS:
                yield batch
                batch, characters = [], 0
    except Exception:
        yield batch  # The texts before a bad one still get their answers.
        raise
    if batch:
        yield batch
