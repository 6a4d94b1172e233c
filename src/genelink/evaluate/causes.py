"""Sort the differences between found and gold documents by their cause."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from genelink.document import Document, Mention
from genelink.evaluate import metrics

OrthologGroup = Callable[[int], int | None]
"""A gene's ortholog group, or None if the gene table lacks the gene."""


class Cause(StrEnum):
    MISSED = "missed mention"
    BOUNDARY = "wrong boundary"
    SPURIOUS = "spurious mention"
    FAMILY = "family/gene confusion"
    UNLINKED = "left unlinked"
    SPECIES = "wrong species"
    GENE = "wrong gene"
    NOT_IN_TABLE = "gene not in the table"


class Error(NamedTuple):
    cause: Cause
    document: Document
    gold: Mention | None
    found: Mention | None


def span_errors(gold: Document, found: Document, families_are_genes: bool) -> Iterator[Error]:
    """One error for each gold span that was missed, and each wrong span that none explains."""
    missed, wrong = metrics.unmatched_spans(
        metrics.span_set(gold, families_are_genes),
        metrics.span_set(found, families_are_genes),
        metrics.alternatives(gold),
    )
    gold_at, found_at = _by_span(gold), _by_span(found)
    explained = set()
    for span in sorted(missed):
        near = _nearest(span, found_at)
        explained.add(near)
        cause = Cause.MISSED if near is None else Cause.FAMILY if near == span else Cause.BOUNDARY
        yield Error(cause, gold, gold_at[span], None if near is None else found_at[near])
    for span in sorted(wrong - explained):
        near = _nearest(span, gold_at)
        cause = Cause.SPURIOUS if near is None else Cause.FAMILY if near == span else Cause.BOUNDARY
        yield Error(cause, gold, None if near is None else gold_at[near], found_at[span])


def link_errors(
    gold: Document, found: Document, families_are_genes: bool, group: OrthologGroup
) -> Iterator[Error]:
    """One error for each gold gene whose span was found exactly, but not with that gene."""
    found_at = _by_span(found)
    for span, expected in _by_span(gold).items():
        given = found_at.get(span)
        if given is None or expected.type != "Gene":
            continue
        missing, extra = _ids(expected) - _ids(given), _ids(given) - _ids(expected)
        if given.type != "Gene":
            if missing and families_are_genes:  # otherwise it is already a span error
                yield Error(Cause.FAMILY, gold, expected, given)
            continue
        for gene in sorted(missing):
            yield Error(_link_cause(gene, extra, group), gold, expected, given)
        if extra and not missing:
            yield Error(Cause.GENE, gold, expected, given)


def id_errors(
    gold: Document, found: Document, group: OrthologGroup, lexicon: Collection[int] | None
) -> Iterator[Error]:
    """For gold genes without offsets: the name that the answer quotes stands in for the span."""
    found_ids = metrics.id_set(found)
    extra = found_ids - metrics.id_set(gold)
    by_name = {mention.text.casefold(): mention for mention in found.mentions}
    explained: set[int] = set()
    for answer in gold.mentions:
        gene = answer.genes[0].id
        if gene in found_ids:
            continue
        name = gold.extras.get("excerpts", {}).get(gene, "")
        expected, given = Mention(0, 0, name, genes=answer.genes), by_name.get(name.casefold())
        if given is None:
            cause = Cause.NOT_IN_TABLE if group(gene) is None else Cause.MISSED
        elif given.type != "Gene":
            cause = Cause.FAMILY
        else:
            cause = _link_cause(gene, _ids(given), group)
            explained |= _ids(given)
        yield Error(cause, gold, expected, given)
    for mention in found.mentions:
        for gene in sorted((_ids(mention) & extra) - explained):
            if lexicon is None or gene in lexicon:
                explained.add(gene)
                yield Error(Cause.SPURIOUS, gold, None, mention)


def _link_cause(missing: int, given: set[int], group: OrthologGroup) -> Cause:
    if (wanted := group(missing)) is None:
        return Cause.NOT_IN_TABLE
    if not given:
        return Cause.UNLINKED
    return Cause.SPECIES if any(group(gene) == wanted for gene in given) else Cause.GENE


def _by_span(document: Document) -> dict[metrics.Offsets, Mention]:
    """Where a span is labelled as both a family and a gene, the gene wins."""
    ordered = sorted(document.mentions, key=lambda mention: mention.type == "Gene")
    return {(mention.start, mention.end): mention for mention in ordered}


def _nearest(span: metrics.Offsets, others: Collection[metrics.Offsets]) -> metrics.Offsets | None:
    if span in others:
        return span
    return min((other for other in others if metrics.overlap(span, other)), default=None)


def _ids(mention: Mention) -> set[int]:
    return {gene.id for gene in mention.genes} if mention.type == "Gene" else set()
