"""Recognizers, which find gene and family names in text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, Protocol

from genelink.document import Span
from genelink.text.parsed import ParsedText

Guideline = Literal["ncbi", "bc2gm"]


class Recognizer(Protocol):
    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        """Each text's spans, in order and not overlapping. They depend on that text alone."""
