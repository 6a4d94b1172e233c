"""What the linker needs to know of an ortholog group."""

from __future__ import annotations

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.learned.cues import band
from genelink.link.learned.usage import Usage
from genelink.text.keys import name_terms

_STEM = re.compile(r"[^\W\d]+")


class GroupFeatures(NamedTuple):
    fame: float
    species: int
    has_human: bool
    gene_type: int
    labelled_documents: int
    mined_documents: int


class Group(NamedTuple):
    number: int
    members: dict[int, int]
    """A row for each taxon."""
    lead: int
    """The row of the gene that stands for the group: the human one, if there is one."""
    lead_id: int
    stem: str
    """The letters that its symbol shares with its paralogs'."""
    band: str
    terms: tuple[str, ...]
    """The words of its official name."""
    features: GroupFeatures


class Groups:
    def __init__(self, table: GeneTable, usage: Usage) -> None:
        self._table = table
        self._usage = usage
        self.numbered = lru_cache(maxsize=12_000)(self._describe)

    def _describe(self, number: int) -> Group:
        table = self._table
        rows = table.group_rows(number)
        members = dict(zip(table.taxa[rows[::-1]].tolist(), rows[::-1].tolist(), strict=True))
        lead = members.get(HUMAN, rows.item(0))
        lead_id = table.ids.item(lead)
        stem = _STEM.match(table.symbol(lead))
        features = GroupFeatures(
            table.group_fame.item(number),
            len(members),
            HUMAN in members,
            table.gene_types.item(lead),
            *self._usage.of_gene(lead_id),
        )
        return Group(
            number,
            members,
            lead,
            lead_id,
            stem[0].lower() if stem else "",
            band(table.location(lead)),
            tuple({intern(term) for term in name_terms(table.full_name(lead)) if len(term) > 2}),
            features,
        )
