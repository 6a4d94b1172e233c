"""The cosine between a text and any gene of a lexicon."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from genelink.link.cosine.lexicon import Lexicon
from genelink.link.profiles import Context, Profiles, description

_CACHED_GENES = 50_000
_SHARED_WORDS = 5


class Similarity:
    """A gene with no stored profile gets one made of its own names, GO terms and summary.

    Its human ortholog's is used where that fits better; alone, it would lack names such as `dpp`.
    """

    def __init__(self, lexicon: Lexicon, profiles: Profiles) -> None:
        self._lexicon = lexicon
        self._profiles = profiles
        self._owner = lru_cache(_CACHED_GENES)(self._find_owner)
        self._stand_in = lru_cache(_CACHED_GENES)(self._make_profile)
        self.context = profiles.context

    def cosines(self, context: Context, gene_ids: Sequence[int]) -> dict[int, float]:
        owners = [self._owner(gene) for gene in gene_ids]
        stored = self._profiles.cosines(context, owners)
        return {
            gene: cosine if gene in self._profiles else max(cosine, self._by_names(context, gene))
            for gene, cosine in zip(gene_ids, stored, strict=True)
        }

    def shared_words(self, context: Context, gene_id: int) -> tuple[str, ...]:
        return self._profiles.shared_words(context, self._owner(gene_id), _SHARED_WORDS)

    def _by_names(self, context: Context, gene_id: int) -> float:
        return context.cosine(self._stand_in(gene_id))

    def _find_owner(self, gene_id: int) -> int:
        row = self._lexicon.table.row(gene_id)
        return gene_id if row is None else self._profiles.owner(self._lexicon.table, row)

    def _make_profile(self, gene_id: int) -> Context:
        table = self._lexicon.table
        if (row := table.row(gene_id)) is None:
            return self.context(" ".join(self._lexicon.names(gene_id)))
        parts = [description(table, row), *table.go_terms(row), table.summary(row)]
        return self.context(" ".join(parts))
