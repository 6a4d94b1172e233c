"""Linking in Bio-ID's figure captions: what the rest of an article adds to a caption."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from genelink.document import Document, Mention
from genelink.evaluate import metrics
from genelink.evaluate.causes import Cause, OrthologGroup, link_errors
from genelink.pipeline import Pipeline
from genelink.train.reproduce.default_runs import MEASURES, change, measures
from genelink.train.reproduce.report import Cell, Table

_CAPTION_BREAK = "\n\n"
_CAUSES = (Cause.SPECIES, Cause.GENE, Cause.UNLINKED, Cause.NOT_IN_TABLE)


def compare(articles: Sequence[Document], pipeline: Pipeline, group: OrthologGroup) -> Table:
    """Only labels with an NCBI Gene ID are scored: nothing says what the other names mean."""
    gold = [replace(a, mentions=[m for m in a.mentions if m.genes]) for a in articles]
    gold = [article for article in gold if article.mentions]
    readings = {
        "Each caption alone": [caption_by_caption(article.text, pipeline) for article in gold],
        "An article's captions together": [d.mentions for d in pipeline.pipe(a.text for a in gold)],
    }
    scores = []
    rows: list[list[Cell]] = []
    for name, mentions in readings.items():
        found = list(map(at_labels, gold, mentions))
        scores.append(metrics.spans_and_ids(gold, found))
        causes = Counter(
            error.cause
            for expected, given in zip(gold, found, strict=True)
            for error in link_errors(expected, given, False, group)
        )
        rows.append([name, *measures(scores[-1]), *(causes[cause] for cause in _CAUSES)])
    labels = sum(len(article.mentions) for article in gold)
    note = f"{labels} labels in {len(gold)} articles. The change in F1 is {change(*scores)}."
    return Table("Held-out Bio-ID articles", ["Read as", *MEASURES, *_CAUSES], rows, note)


def caption_by_caption(article: str, pipeline: Pipeline) -> list[Mention]:
    """The mentions that each caption has on its own, at their offsets in the article."""
    mentions, shift = [], 0
    for caption in pipeline.pipe(article.split(_CAPTION_BREAK)):
        mentions += [replace(m, start=m.start + shift, end=m.end + shift) for m in caption.mentions]
        shift += len(caption.text) + len(_CAPTION_BREAK)
    return mentions


def at_labels(gold: Document, found: Sequence[Mention]) -> Document:
    """The gold labels, each with the genes of the found mentions that overlap it."""
    labels = []
    for label in gold.mentions:
        near = (m for m in found if metrics.overlap((m.start, m.end), (label.start, label.end)))
        labels.append(replace(label, genes=[gene for mention in near for gene in mention.genes]))
    return replace(gold, mentions=labels)
