"""The flow from text to linked mentions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from genelink.document import Candidate, Document, Gene, Mention, Span
from genelink.errors import InputError, UsageError
from genelink.link import Linker
from genelink.memory import during_batch, hint_at_reuse
from genelink.recognize import Recognizer
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

MAX_TEXT_LENGTH = 10_000_000
"""Characters in one document: about thirty long papers."""
_BATCH_CHARACTERS = 200_000
_BATCH_DOCUMENTS = 1024
_GENE_LABELS = frozenset(
    "protein geneorgeneproduct geneorprotein geneprotein ggp geney genen".split()
)


class Pipeline:
    """Annotates text. Get one from `genelink.load()`."""

    def __init__(
        self,
        recognizer: Recognizer,
        linker: Linker,
        provenance: dict[str, Any],
        keep_spans: bool = False,
    ) -> None:
        self.recognizer = recognizer
        self.linker = linker
        self.provenance = provenance
        """The versions and options that determine the answers."""
        self.keep_spans = keep_spans
        """Whether to link the mentions that documents come with, instead of finding any."""
        hint_at_reuse()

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
        if self.keep_spans:
            given = _given_spans(document)
            spans = _linkable(given)
            candidates = dict(zip(spans, self.linker.explain(text, spans), strict=True))
            return [candidates.get(span, []) for span in given]
        found = {span[:2]: span for span in self.recognizer.recognize([text])[0]}
        spans = [found.get((m.start, m.end), Span(m.start, m.end)) for m in document.mentions]
        return self.linker.explain(text, spans)

    @during_batch()
    def _annotate_batch(self, documents: list[Document]) -> list[Document]:
        texts = [ParsedText(document.text) for document in documents]
        if self.keep_spans:
            return self._link_given(list(map(_with_gene_labels, documents)), texts)
        spans = self.recognizer.recognize(texts)
        genes = self.linker.link(texts, spans)
        return [
            replace(document, mentions=mentions(document.text, found, linked))
            for document, found, linked in zip(documents, spans, genes, strict=True)
        ]

    def _link_given(self, documents: list[Document], texts: list[ParsedText]) -> list[Document]:
        """Every mention comes out in its place, with its offsets and its type."""
        given = [_given_spans(document) for document in documents]
        spans = [_linkable(own) for own in given]
        linked = []
        for document, own, *found in zip(
            documents, given, spans, self.linker.link(texts, spans), strict=True
        ):
            genes = dict(zip(*found, strict=True))
            kept = [
                replace(mention, genes=list(genes.get(span, ())))
                for mention, span in zip(document.mentions, own, strict=True)
            ]
            linked.append(replace(document, mentions=kept))
        return linked


def _with_gene_labels(document: Document) -> Document:
    """Other tools' labels such as `Protein` stay as they are, and each gets a mention too."""
    taken = {(mention.start, mention.end) for mention in document.mentions}
    labelled = {
        (label.start, label.end)
        for label in document.extras.get("entities", ())
        if name_key(label.type) in _GENE_LABELS
    }
    if not (new := labelled - taken):
        return document
    added = [Mention(start, end, document.text[start:end]) for start, end in new]
    return replace(
        document, mentions=sorted(document.mentions + added, key=lambda m: (m.start, m.end))
    )


def _given_spans(document: Document) -> list[Span]:
    """The document's mentions, without any white space at their ends."""
    spans = []
    for mention in document.mentions:
        name = document.text[mention.start : mention.end]
        if mention.start < 0 or mention.end - mention.start != len(name) or name != mention.text:
            raise InputError(
                f"The mention {mention.text!r} is not the text from {mention.start} to "
                f"{mention.end}. Offsets count characters from 0, with the end excluded."
            )
        start = mention.end - len(name.lstrip())
        spans.append(Span(start, start + len(name.strip()), mention.type))
    return spans


def _linkable(spans: list[Span]) -> list[Span]:
    return sorted({span for span in spans if span.type == "Gene" and span.start < span.end})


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
