"""Scores and errors as plain data, ready for JSON."""

from __future__ import annotations

from typing import Any

from genelink.document import Mention
from genelink.evaluate.causes import Error
from genelink.evaluate.metrics import Score

_CONTEXT_CHARACTERS = 60


def describe_score(score: Score) -> dict[str, Any]:
    measures = {
        name: {"value": getattr(score, name), "low": low, "high": high}
        for name, (low, high) in score.intervals()._asdict().items()
    }
    return {**measures, "tp": score.tp, "fp": score.fp, "fn": score.fn}


def describe_error(error: Error) -> dict[str, Any]:
    placed = [m for m in (error.gold, error.found) if m and m.end]
    start = max(min((m.start for m in placed), default=0) - _CONTEXT_CHARACTERS, 0)
    end = max((m.end + _CONTEXT_CHARACTERS for m in placed), default=0)
    return {
        "cause": error.cause,
        "document": error.document.id,
        "gold": error.gold and _describe_mention(error.gold),
        "found": error.found and _describe_mention(error.found),
        "context": error.document.text[start:end],
    }


def _describe_mention(mention: Mention) -> dict[str, Any]:
    offsets = {"start": mention.start, "end": mention.end} if mention.end else {}
    ids = [gene.id for gene in mention.genes]
    return {**offsets, "text": mention.text, "type": mention.type, "ids": ids}
