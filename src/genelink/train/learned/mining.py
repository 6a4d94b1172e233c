"""What the pipeline's own sure answers on unlabelled text teach about names."""

from __future__ import annotations

from collections.abc import Set

from genelink.kb.store import GeneTable
from genelink.link.learned.matches import Level
from genelink.link.learned.reading import Reading, Sense
from genelink.text.keys import name_key

_SURE_GROUP, _SURE_ANSWER = 0.9, 0.6


def mine_uses(table: GeneTable, reading: Reading, curated: Set[int]) -> set[tuple[str, int]]:
    """The (name key, gene ID) pairs that one judged reading vouches for.

    `curated` holds the human genes that gene2pubmed links to the text.
    """
    uses: set[tuple[str, int]] = set()
    for sense in reading.senses:
        if gene_id := _vouched_gene(table, sense, curated):
            names = [sense.name, sense.long_form] if _is_defined(sense) else [sense.name]
            uses.update((name_key(name), gene_id) for name in names if name)
    return uses


def _vouched_gene(table: GeneTable, sense: Sense, curated: Set[int]) -> int | None:
    confirmed = [
        g.lead_id for g in sense.groups if g.lead_id in curated and _names(sense, g.number)
    ]
    if len(confirmed) == 1:
        return confirmed[0]
    row = sense.row(sense.taxon)
    is_sure = sense.group_chances[sense.choice] > _SURE_GROUP and sense.confidence > _SURE_ANSWER
    return table.ids.item(row) if row is not None and is_sure else None


def _names(sense: Sense, group: int) -> bool:
    """Whether the match is close enough that a curated link to the gene confirms it."""
    lookups = [lookup for lookup in (sense.lookup, sense.long_lookup) if lookup]
    matches = [lookup.matches[group] for lookup in lookups if group in lookup.matches]
    return any(m.best.level >= Level.LEARNED or m.features.coverage > 0.99 for m in matches)


def _is_defined(sense: Sense) -> bool:
    return sense.long_lookup is not None and sense.group.number in sense.long_lookup.matches
