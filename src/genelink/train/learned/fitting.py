"""Fits the rankers in turn, each on the cross-validated answers of the ones before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import lightgbm

from genelink.kb.store import GeneTable
from genelink.link.learned import ranking
from genelink.link.learned.features import (
    GROUP_FEATURES,
    TAXON_FEATURES,
    VERDICT_FEATURES,
    taxon_rows,
    verdict_rows,
)
from genelink.link.learned.linker import Rankers
from genelink.link.learned.reading import Reading, Sense
from genelink.link.profiles import Profiles
from genelink.train.corpora import NCBI_CORPORA
from genelink.train.learned.cases import FOLDS, Case
from genelink.train.learned.species import Floats, SpeciesFitter
from genelink.train.learned.trees import Choice, TreeSettings, fit_trees, scorer

_RISING = frozenset(
    """overlap coverage same_case official_symbol official_name labelled_uses labelled_share
    mined_uses mined_share fame other_level other_overlap other_coverage other_terms_in_name cosine
    name_in_text name_words_in_text band_in_text other_names other_sure_names paralogs_named
    species_has_gene species_has_name species_has_symbol group_chance taxon_chance chance
    mean_score best_score same_gene_elsewhere""".split()
)
_FALLING = frozenset(
    """numbers_missing coverage_behind level_behind overlap_behind fame_behind cosine_behind
    labelled_family_share runner_up family_share least_family_share
    other_species_elsewhere long_form_is_no_name""".split()
)
# Species evidence is left freer, which scores better: many `patients` can mean a mouse model.
_FOR_TAXON = frozenset(
    "prior attached prefixed attached_elsewhere is_named cue_share in_sentence cued_last".split()
)
_AGAINST_TAXON = frozenset({"attached_other", "prefixed_other"})
SETTINGS = {
    "group": TreeSettings(GROUP_FEATURES, _RISING, _FALLING, True, 120, 40, 30),
    "taxon": TreeSettings(TAXON_FEATURES, _FOR_TAXON, _AGAINST_TAXON, False, 100, 20, 50),
    "verdict": TreeSettings(VERDICT_FEATURES, _RISING, _FALLING, True, 150, 8, 40),
}


@dataclass
class Fitter:
    """Leaves every reading with answers from rankers that never saw its document."""

    table: GeneTable
    profiles: Profiles
    cases: Sequence[Case]
    readings: Sequence[Reading]
    seed: int
    hidden: frozenset[str] = frozenset()
    """Features to do without, for an ablation."""
    species_weights: Floats = field(init=False)
    choices: dict[str, list[Choice]] = field(default_factory=dict)
    fold_trees: dict[str, list[lightgbm.Booster]] = field(default_factory=dict)

    def fit(self) -> None:
        self._answers = {
            id(sense): case.answers(reading, sense)
            for case, reading in zip(self.cases, self.readings, strict=True)
            for sense in reading.senses
        }
        species = SpeciesFitter(self.table, self.cases, self.readings, self.hidden)
        self.species_weights, self.habit_model = species.fit()
        for reading in self.readings:
            ranking.weigh_species(reading, self.species_weights, None)
        contexts = self.profiles.contexts([reading.parsed for reading in self.readings])
        ranking.describe_groups(self.readings, contexts, self.profiles)
        self._cross_validate("group", self._group_choices(), ranking.rank_groups)
        self._cross_validate(
            "taxon", self._taxon_choices(), lambda held, trees: ranking.rank_taxa(held, trees, None)
        )
        self._cross_validate("verdict", self._verdict_choices(), ranking.judge)

    def fold_rankers(self, fold: int) -> Rankers:
        scorers = (scorer(self.fold_trees[name][fold]) for name in SETTINGS)
        return Rankers(self.species_weights, *scorers)

    def final_trees(self, name: str) -> lightgbm.Booster:
        return fit_trees(self.choices[name], SETTINGS[name], self.seed, self.hidden)

    def _cross_validate(
        self,
        name: str,
        choices: Iterator[Choice],
        apply: Callable[[Sequence[Reading], ranking.Scorer], None],
    ) -> None:
        self.choices[name] = list(choices)
        self.fold_trees[name] = []
        for fold in range(FOLDS):
            rest = [choice for choice in self.choices[name] if choice.fold != fold]
            self.fold_trees[name].append(fit_trees(rest, SETTINGS[name], self.seed, self.hidden))
            held_out = [r for case, r in self._documents() if case.fold == fold]
            apply(held_out, scorer(self.fold_trees[name][-1]))

    def _documents(self) -> Iterator[tuple[Case, Reading]]:
        return zip(self.cases, self.readings, strict=True)

    def _gold_rows(self, sense: Sense) -> list[int]:
        return [row for row in map(self.table.row, self._answers[id(sense)]) if row is not None]

    def _group_choices(self) -> Iterator[Choice]:
        for case, reading in self._documents():
            for sense in reading.senses:
                if gold := {self.table.groups.item(row) for row in self._gold_rows(sense)}:
                    right = [group.number in gold for group in sense.groups]
                    yield Choice(sense.group_rows, right, case.weight, case.fold)

    def _taxon_choices(self) -> Iterator[Choice]:
        """For a gene that the table lacks, every taxon without a member is a right answer."""
        for case, reading in self._documents():
            for sense, rows in zip(reading.senses, taxon_rows(reading), strict=True):
                if gold := {self.table.taxa.item(row) for row in self._gold_rows(sense)}:
                    right = [taxon in gold for taxon in rows]
                else:
                    right = [taxon not in sense.group.taxa for taxon in rows]
                if self._answers[id(sense)] and any(right):
                    # A document's senses mostly share one species, so they are not independent.
                    weight = case.weight * (8 / (len(reading.senses) + 3)) ** 0.5
                    yield Choice(list(rows.values()), right, weight, case.fold)

    def _verdict_choices(self) -> Iterator[Choice]:
        for case, reading in self._documents():
            if case.corpus in NCBI_CORPORA:  # Only these can teach that a name is no gene.
                for sense, row in zip(reading.senses, verdict_rows(reading), strict=True):
                    if (gene := sense.row(sense.taxon)) is not None:
                        yield Choice([row], [gene in self._gold_rows(sense)], 1.0, case.fold)
