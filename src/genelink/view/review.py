"""The data that the view draws.

A mention lists every gene that some threshold gives it, and what it is without them. The slider
is then a filter, which shows just what `--threshold` would.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, Protocol

from genelink.document import Candidate, Document, Mention
from genelink.kb.species import MODEL_SPECIES
from genelink.kb.store import GeneTable

_RUNNERS_UP = 4


class _Linker(Protocol):
    @property
    def threshold(self) -> float: ...


class Annotator(Protocol):
    """What the view needs of a pipeline."""

    @property
    def linker(self) -> _Linker: ...

    def pipe(self, texts: Iterable[Document]) -> Iterator[Document]: ...

    def explain(self, document: Document) -> list[list[Candidate]]: ...


AnnotatorAt = Callable[..., Annotator]
"""Gives the user's pipeline with another `threshold=`, or with its default one for None."""


class Review:
    """Describes documents, and then the genes that they referred to.

    Without `annotator_at`, the mentions are shown as they are, with no evidence.
    """

    def __init__(
        self, table: GeneTable, provenance: Mapping[str, Any], annotator_at: AnnotatorAt | None
    ) -> None:
        self._table, self._provenance = table, provenance
        self._extremes = [annotator_at(threshold=end) for end in (0.0, 1.0)] if annotator_at else []
        chosen = provenance.get("options", {}).get("threshold")
        if chosen is None:
            chosen = annotator_at(threshold=None).linker.threshold if annotator_at else 0.0
        self._threshold = chosen
        self._genes: dict[int, dict[str, Any]] = {}
        self._count = 0

    def describe(self, documents: Sequence[Document]) -> Iterator[dict[str, Any]]:
        documents = [document for document in documents if not document.deleted]
        if not self._extremes:
            for document in documents:
                yield self._document(document, document.mentions, [[]] * len(document.mentions))
            return
        lenient, strict = self._extremes
        for most, least in zip(lenient.pipe(documents), strict.pipe(documents), strict=True):
            yield self._document(most, least.mentions, lenient.explain(most))

    def glossary(self) -> dict[str, Any]:
        """What goes beside the documents, once they have all been described."""
        taxa = sorted({gene["taxon"] for gene in self._genes.values()})
        return {
            "threshold": self._threshold,
            "provenance": self._provenance,
            "genes": self._genes,
            "species": {taxon: describe_species(self._table, taxon) for taxon in taxa},
        }

    def _document(
        self, document: Document, surest: list[Mention], candidates: list[list[Candidate]]
    ) -> dict[str, Any]:
        # A span that the strictest threshold drops is a mention only while it is linked.
        unlinked = {(mention.start, mention.end): mention.type for mention in surest}
        # A name's repeats share their candidates, so each list is stored once.
        lists: dict[tuple[Candidate, ...], int] = {}
        mentions = []
        for mention, found in zip(document.mentions, candidates, strict=True):
            listed = _shortlist(mention, found)
            for gene in mention.genes:
                self._note(gene.id, gene.symbol, gene.taxon)
            for candidate in listed:
                self._note(candidate.id, candidate.symbol, candidate.taxon)
            mentions.append(
                {
                    "start": mention.start,
                    "end": mention.end,
                    "genes": [{"id": g.id, "confidence": g.confidence} for g in mention.genes],
                    "unlinked": unlinked.get((mention.start, mention.end)),
                    "candidates": lists.setdefault(listed, len(lists)),
                }
            )
        self._count += 1
        return {
            "id": str(self._count) if document.id is None else document.id,
            "text": document.text,
            "title_end": document.title_end,
            "passages": [(each.start, each.type, each.section) for each in document.passages],
            "mentions": sorted(mentions, key=lambda each: (each["start"], each["end"])),
            "candidates": [
                [{"id": c.id, "confidence": c.confidence, **asdict(c.evidence)} for c in listed]
                for listed in lists
            ],
        }

    def _note(self, gene_id: int, symbol: str, taxon: int) -> None:
        if gene_id in self._genes:
            return
        table = self._table
        if (row := table.row(gene_id)) is None:
            self._genes[gene_id] = {"symbol": symbol or str(gene_id), "taxon": taxon, "xrefs": {}}
            return
        self._genes[gene_id] = {
            "symbol": table.symbol(row),
            "taxon": table.taxa.item(row),
            "name": table.full_name(row),
            "location": table.location(row),
            "xrefs": table.xrefs(row),
        }


def describe_species(table: GeneTable, taxon: int) -> dict[str, str]:
    """Its scientific name, its everyday name, and initials such as Hs."""
    if not taxon:
        return {"name": "", "common": "unknown species", "tag": "?"}
    name, model = table.taxon_name(taxon), MODEL_SPECIES.get(taxon)
    initials = "".join(word[0] for word in name.split()[:2])
    return {"name": name, "common": model.aliases[0] if model else name, "tag": initials}


def _shortlist(mention: Mention, candidates: list[Candidate]) -> tuple[Candidate, ...]:
    """The mention's own genes and the best of the others, each once, best first."""
    best: dict[int, Candidate] = {}
    for candidate in candidates:
        best.setdefault(candidate.id, candidate)
    own = {gene.id for gene in mention.genes}
    others = [gene_id for gene_id in best if gene_id not in own][:_RUNNERS_UP]
    return tuple(found for found in best.values() if found.id in own or found.id in others)
