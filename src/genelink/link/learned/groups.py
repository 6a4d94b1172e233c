"""What the linker needs to know of an ortholog group."""

from __future__ import annotations

import re
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.learned.rows import Row, layout
from genelink.link.learned.text_terms import band, long_terms
from genelink.link.learned.usage import Usage
from genelink.text.keys import name_terms

GROUP_FIELDS = "fame species has_human gene_type labelled_documents mined_documents".split()
_LAYOUT = layout(GROUP_FIELDS)
_STEM = re.compile(r"[^\W\d]+")

Taxa = tuple[int, ...]


@lru_cache(maxsize=4096)
def shared(taxa: Taxa) -> Taxa:
    """One copy of each combination, since few of them recur in the many cached names."""
    return taxa


class Group(NamedTuple):
    number: int
    taxa: Taxa
    rows: tuple[int, ...]
    """A gene for each of the taxa."""
    lead: int
    """The row of the gene that stands for the group: the human one, if there is one."""
    lead_id: int
    stem: str
    """The letters that its symbol shares with its paralogs'."""
    band: str
    terms: tuple[str, ...]
    """The words of its official name."""
    fame: float
    packed: Row

    def row(self, taxon: int) -> int | None:
        return self.rows[self.taxa.index(taxon)] if taxon in self.taxa else None


class Groups:
    def __init__(self, table: GeneTable, usage: Usage) -> None:
        self._table = table
        self._usage = usage
        self.numbered = lru_cache(maxsize=20_000)(self._describe)

    def _describe(self, number: int) -> Group:
        table = self._table
        rows = table.group_rows(number).tolist()
        members = {table.taxa.item(row): row for row in reversed(rows)}
        lead = members.get(HUMAN, rows[0])
        lead_id, fame = table.ids.item(lead), table.group_fame.item(number)
        stem = _STEM.match(table.symbol(lead))
        return Group(
            number,
            shared(tuple(members)),
            tuple(members.values()),
            lead,
            lead_id,
            intern(stem[0].lower()) if stem else "",
            intern(band(table.location(lead))),
            tuple(set(long_terms(name_terms(table.full_name(lead))))),
            fame,
            _LAYOUT.pack(
                fame,
                len(members),
                HUMAN in members,
                table.gene_types.item(lead),
                *self._usage.of_gene(lead_id),
            ),
        )
