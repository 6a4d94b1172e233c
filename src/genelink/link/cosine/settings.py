"""The linker's thresholds, and what it may do beyond the paper."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Departure(StrEnum):
    """A step that the paper lacks."""

    TRIMMING = "trimming"
    """Match `human p53 protein` and `hTERT` without their generic words and species prefixes."""
    ENUMERATIONS = "enumerations"
    """Map each member of `Smad1, 3 and 5`."""
    ABBREVIATIONS = "abbreviations"
    """Judge a short form together with the long form that the text gives it."""
    SAME_WORDS = "same words"
    """An approximate match must have the name's own content words, in any order."""
    SPECIES = "species"
    """A name that begins with a species or follows one, as in `rat insulin`, is no other's gene."""
    PRIOR = "prior"
    """Weigh each cosine by the gene's number of papers, both to choose and to filter."""


@dataclass(frozen=True)
class Settings:
    """None turns a step off. The defaults are the paper's, which doesn't state its BM25 cut."""

    min_bm25: float | None = 15.0
    """The score that an approximate match must pass."""
    min_margin: float | None = -0.8
    """The dictionary confidence that a name must reach."""
    min_cosine: float | None = 0.1
    """The similarity to the text that a gene must pass, even if no other has its name."""
    lists: bool = True
    """Whether to reject the listed families and cell lines."""
    departures: frozenset[Departure] = frozenset()
