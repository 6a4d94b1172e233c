"""The spaCy component. spaCy finds it through an entry point: `nlp.add_pipe("genelink")`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice, pairwise
from typing import Any

from genelink.document import Mention
from genelink.extras import needs_extra
from genelink.loading import load

with needs_extra("spacy", "The spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, Token
    from spacy.util import filter_spans

SPAN_KEY = "genelink"
_DEFAULTS = dict.fromkeys(("species", "threshold", "bundle", "kb", "model", "names")) | {
    "guideline": "ncbi",
    "recognizer": "neural",
    "linker": "learned",
    "set_ents": True,
}

# Plain dictionaries, so that a Doc can be saved or sent to another process.
Span.set_extension("genes", default=(), force=True)


class GenelinkComponent:
    """Puts the mentions in `doc.spans["genelink"]` and `doc.ents`, with `span._.genes`."""

    def __init__(self, options: dict[str, Any], set_ents: bool) -> None:
        self._options, self._set_ents = options, set_ents
        self._pipeline = load(**options)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process opens the models for itself."""
        return type(self), (self._options, self._set_ents)

    def __call__(self, doc: Doc) -> Doc:
        return self._mark(doc, self._pipeline.annotate(doc.text).mentions)

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            annotated = self._pipeline.pipe([doc.text for doc in batch])
            for doc, document in zip(batch, annotated, strict=True):
                yield self._mark(doc, document.mentions)

    def _mark(self, doc: Doc, mentions: list[Mention]) -> Doc:
        entities = [(e.start_char, e.end_char, e.label, e.kb_id, e.id) for e in doc.ents]
        groups = {
            key: [(s.start_char, s.end_char, s.label, s.kb_id, s.id) for s in group]
            for key, group in doc.spans.items()
        }
        if _split_tokens(doc, {offset for m in mentions for offset in (m.start, m.end)}):
            # Spans count tokens, so those of other components are laid on their characters again.
            doc.set_ents([_span(doc, *entity) for entity in entities], default="unmodified")
            for key, places in groups.items():
                for index, place in enumerate(places):
                    doc.spans[key][index] = _span(doc, *place)
        spans = []
        for mention in mentions:
            ids = ";".join(str(gene.id) for gene in mention.genes)
            spans.append(_span(doc, mention.start, mention.end, mention.type, ids))
            spans[-1]._.genes = [asdict(gene) for gene in mention.genes]
        doc.spans[SPAN_KEY] = spans
        if self._set_ents:
            taken = {token.i for span in spans for token in span}
            kept = [e for e in doc.ents if taken.isdisjoint(range(e.start, e.end))]
            doc.set_ents(filter_spans([*spans, *kept]))
        return doc


@Language.factory(
    "genelink", default_config=_DEFAULTS, assigns=["doc.ents", "doc.spans"], retokenizes=True
)
def create_component(
    nlp: Language,
    name: str,
    species: Any,
    threshold: float | None,
    guideline: str,
    recognizer: str,
    linker: str,
    bundle: str | None,
    kb: str | None,
    model: str | None,
    names: str | None,
    set_ents: bool,
) -> GenelinkComponent:
    options = {
        "species": species,
        "threshold": threshold,
        "guideline": guideline,
        "recognizer": recognizer,
        "linker": linker,
        "bundle": bundle,
        "kb": kb,
        "model": model,
        "names": names,
    }
    return GenelinkComponent(options, set_ents)


def _span(doc: Doc, start: int, end: int, label: int | str, kb_id: int | str, id: int = 0) -> Span:
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=id)
    assert span is not None
    return span


def _split_tokens(doc: Doc, offsets: set[int]) -> bool:
    """A span is whole tokens, so `anti-p53` or `p53+` is cut where a mention starts or ends."""
    cuts: dict[Token, list[int]] = {}
    for token in doc:
        if inside := [n for n in range(1, len(token)) if token.idx + n in offsets]:
            cuts[token] = [0, *inside, len(token)]
    parsed = doc.has_annotation("DEP")
    with doc.retokenize() as retokenizer:
        for token, edges in cuts.items():
            pieces = [token.text[start:end] for start, end in pairwise(edges)]
            # The first piece takes the token's place in the parse, and the others hang from it.
            first = (token, 0) if token.head == token else token.head
            heads = [first, *[(token, 0)] * (len(pieces) - 1)]
            labels: dict[str | int, list[Any]] = (
                {"DEP": [token.dep_, *["dep"] * (len(pieces) - 1)]} if parsed else {}
            )
            retokenizer.split(token, pieces, heads, labels)
    return bool(cuts)
