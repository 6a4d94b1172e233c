"""The data types that pass between the stages and reach the user.

Offsets count Unicode characters from 0, end exclusive, in the document's unaltered text.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

MentionType = Literal["Gene", "FamilyName"]


class Span(NamedTuple):
    """A name that a recognizer found, before linking."""

    start: int
    end: int
    type: MentionType = "Gene"
    score: float = 1.0
    """The recognizer's confidence, from 0 to 1, that this names a gene or a family."""
    tentative: bool = False
    """Too weak to report on the recognizer's word alone: it stays only if it links to a gene."""
    family_share: float = 0.0
    """The part of that confidence, from 0 to 1, that is for a family."""


@dataclass(frozen=True, slots=True)
class Gene:
    """An NCBI gene that a mention refers to."""

    id: int
    symbol: str
    taxon: int
    confidence: float


@dataclass(frozen=True, slots=True)
class Evidence:
    """Why a gene is a candidate for a name."""

    matched_name: str
    match: str
    """How the name matched: `exact`, `variant`, `approximate`, `learned`, `family`, `ortholog`."""
    long_form: str | None = None
    species_cue: str | None = None
    context_words: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Candidate:
    """One ranked answer for a bare name."""

    id: int
    symbol: str
    name: str
    taxon: int
    confidence: float
    evidence: Evidence


@dataclass(slots=True)
class Mention:
    """A gene or family name in a text. An enumeration has several genes; an unlinked name none."""

    start: int
    end: int
    text: str
    type: MentionType = "Gene"
    genes: list[Gene] = field(default_factory=list)


class Passage(NamedTuple):
    """A title, paragraph, caption or other part of a document's text."""

    start: int
    end: int
    type: str = "paragraph"
    section: str = ""
    """The heading or kind of the section that holds it, if the input says."""


@dataclass(slots=True)
class Document:
    """A text and its mentions."""

    text: str
    id: str | None = None
    mentions: list[Mention] = field(default_factory=list)
    title_end: int | None = None
    """Where the title ends, if the text is a title, one space and an abstract."""
    extras: dict[str, Any] = field(default_factory=dict)
    """What the input held besides text and genes, for a writer to put back."""
    passages: list[Passage] = field(default_factory=list)
    """The parts of a full paper, in order. Empty if the input had no such structure."""
    deleted: bool = False
    """This is no text, but the notice that an earlier record with this ID is withdrawn."""

    def _repr_html_(self) -> str:
        from genelink.integrations.notebook import Report

        return Report(self)._repr_html_()
