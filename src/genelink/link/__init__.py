"""Linkers, which give each recognized name its genes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from genelink.document import Candidate, Gene, Span
from genelink.text.parsed import ParsedText


class Linker(Protocol):
    @property
    def threshold(self) -> float:
        """The least confidence at which it links."""

    def link(
        self, texts: Sequence[ParsedText], spans: Sequence[Sequence[Span]]
    ) -> list[list[list[Gene]]]:
        """For each span of each text, its genes: none if rejected, several for an enumeration."""

    def explain(self, text: ParsedText, spans: Sequence[Span]) -> list[list[Candidate]]:
        """For each span, the candidates that were weighed, best first."""

    def rank(self, name: str, context: str) -> list[Candidate]:
        """The candidates for a bare name, best first, whatever the threshold."""
