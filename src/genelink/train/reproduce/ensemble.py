"""Reproduce the 2005 paper's results on BioCreative I task 1A."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from genelink.evaluate.metrics import Score
from genelink.kb.store import GeneTable
from genelink.recognize.ensemble.dhmm import PosTagger
from genelink.recognize.ensemble.system import System
from genelink.train.ensemble import variants
from genelink.train.ensemble.corpus import (
    TaggedSentence,
    as_sentence,
    read_genetag,
    read_genia,
    training_folders,
)
from genelink.train.ensemble.lexicons import closed_dictionary, open_dictionary, train_refiner
from genelink.train.ensemble.scoring import ErrorKind, count_errors, score
from genelink.train.ensemble.variants import Soloist
from genelink.train.ensemble.voters import VoterTrainer
from genelink.train.reproduce.report import Cell, Table

_SCORE_COLUMNS = ("P", "R", "F", "Paper's P", "Paper's R", "Paper's F")
_PAPERS_DECREASES = (
    (27.1, 42.5, 33.2),
    (23.7, 31.1, 26.8),
    (12.2, 8.1, 10.1),
    (2.4, 1.6, 1.9),
    (1.3, 1.0, 1.1),
)
_PAPERS_ERRORS = (37, 9, 23, 22, 9)

log = logging.getLogger(__name__)


def reproduce(data: Path, table: GeneTable, seed: int) -> list[Table]:
    """Trains every model afresh and in memory."""
    experiments = _Experiments(data, seed)
    return [
        experiments.runs(table),
        experiments.components(),
        experiments.features(),
        experiments.errors(),
        experiments.pos_taggers(),
        experiments.departures(),
    ]


class _Experiments:
    def __init__(self, data: Path, seed: int) -> None:
        self.training = read_genetag(*training_folders(data))
        self.test = read_genetag(data / "test" / "genetag")
        genia = read_genia(data / "train" / "genia-pos" / "GENIAtrain.pos")
        self.genia_test = read_genia(data / "test" / "genia-pos" / "GENIAtest.pos")
        self.sentences = [as_sentence(sentence.words) for sentence in self.test]
        log.info("Training the ensemble's closed-3 run")
        self.trainer = VoterTrainer(self.training, seed)
        self.voters = self.trainer.closed_3()
        self.genia_tagger = variants.train_foreign_tagger(genia)
        refiner, dictionary = train_refiner(self.training), closed_dictionary(self.training)
        self.closed_3 = System(self.voters, True, refiner, dictionary)
        self.found = self.closed_3.find(self.sentences)
        self.best = score(self.test, self.found)

    def measure(self, system: System) -> list[float]:
        return _percentages(score(self.test, system.find(self.sentences)))

    def runs(self, table: GeneTable) -> Table:
        log.info("Table 2: the four runs")
        closed_2 = replace(self.closed_3, refiner=None)
        on_genia = variants.with_first_tagger(self.trainer, self.voters, self.genia_tagger)
        names = {entry.name for row in range(len(table)) for entry in table.names(row)}
        public = open_dictionary(self.training, names)
        runs = [
            ("Closed-1: GENIA POS", replace(closed_2, classifier=on_genia), (79.97, 80.5, 80.23)),
            ("Closed-2: refined POS", closed_2, (80.46, 80.8, 80.63)),
            ("Closed-3: closed-2 and name refinement", self.closed_3, (82.0, 83.17, 82.58)),
            (
                "Open-1: closed-2 with the open dictionary",
                replace(closed_2, dictionary=public),
                (75.1, 81.26, 78.06),
            ),
        ]
        low, high = self.best.intervals().f1
        return Table(
            "2005, Table 2: the four runs",
            ("Run", *_SCORE_COLUMNS),
            [[name, *self.measure(system), *paper] for name, system, paper in runs],
            f"Closed-3's F has a 95% interval of {100 * low:.1f} to {100 * high:.1f}. The open "
            f"dictionary has {len(public.entries):,} entries; the paper's had about 700,000.",
        )

    def components(self) -> Table:
        log.info("Table 3: the components")
        voters, whole, vote = self.voters, self.closed_3, System(self.voters)
        svm = Soloist(voters.vocabulary, voters.pos1, voters.svm)
        systems = [
            ("SVM", System(svm), (75.1, 70.2, 72.7)),
            ("DHMM1", System(replace(svm, model=voters.dhmm1)), (71.6, 71.9, 71.8)),
            (
                "DHMM2",
                System(replace(svm, pos=voters.pos2, model=voters.dhmm2)),
                (70.1, 74.3, 72.1),
            ),
            ("Majority vote", vote, (75.9, 77.0, 76.4)),
            ("Vote + abbreviations", System(voters, True), (79.8, 80.4, 80.1)),
            ("Vote + name refinement", replace(vote, refiner=whole.refiner), (78.6, 79.1, 78.8)),
            ("Vote + dictionary", replace(vote, dictionary=whole.dictionary), (75.5, 78.5, 76.9)),
            ("All", whole, (82.0, 83.2, 82.6)),
        ]
        return Table(
            "2005, Table 3: the components of closed-3",
            ("Configuration", *_SCORE_COLUMNS),
            [[name, *self.measure(system), *paper] for name, system, paper in systems],
        )

    def features(self) -> Table:
        rows: list[list[Cell]] = []
        for feature, paper in zip(variants.FEATURES, _PAPERS_DECREASES, strict=True):
            log.info("Table 4: leaving out %s", feature)
            voters = variants.without_feature(self.trainer, self.voters, feature)
            reduced = self.measure(replace(self.closed_3, classifier=voters))
            decreases = np.subtract(_percentages(self.best), reduced).round(1) + 0.0
            rows.append([feature, *decreases.tolist(), *paper])
        return Table(
            "2005, Table 4: the decrease when a feature is left out",
            ("Feature", *_SCORE_COLUMNS),
            rows,
            "The SVM and the DHMMs are trained again without the feature. The POS taggers stay.",
        )

    def errors(self) -> Table:
        counts = count_errors(self.test, self.found)
        total = max(counts.total(), 1)
        return Table(
            "2005: closed-3's kinds of error",
            ("Kind", "Errors", "Per 100", "Paper's, in a sample of 100"),
            [
                [kind.value, counts[kind], round(100 * counts[kind] / total), paper]
                for kind, paper in zip(ErrorKind, _PAPERS_ERRORS, strict=True)
            ],
        )

    def pos_taggers(self) -> Table:
        taggers = {
            "GENIA": self.genia_tagger,
            "Unrefined BioCreative": self.voters.pos2,
            "Refined BioCreative": self.voters.pos1,
        }
        return Table(
            "2005: the POS taggers' accuracy",
            ("Tagger", "GENIA test", "GENETAG test, outside names"),
            [
                [name, self._accuracy(tagger, self.genia_test), self._accuracy(tagger, self.test)]
                for name, tagger in taggers.items()
            ],
            "The corpora tag differently: only the BioCreative taggers call gene names NNP.",
        )

    def _accuracy(self, tagger: PosTagger, corpus: Sequence[TaggedSentence]) -> float:
        found = tagger.tag(self.voters.vocabulary.observe([s.words for s in corpus]))
        gold = np.array([tag for sentence in corpus for tag in sentence.tags])
        right = np.array(tagger.tags)[found] == gold
        return 100 * float(right[~np.strings.startswith(gold, "NEWGENE")].mean())

    def departures(self) -> Table:
        log.info("Undoing the departures from the paper")
        trainer, voters = self.trainer, self.voters
        one_chain = variants.with_one_chain(trainer, voters)
        changed = {
            "Closed-3": voters,
            "PMI at full weight": variants.with_full_pmi(voters),
            "One back-off chain": one_chain,
            "One back-off chain, PMI at full weight": variants.with_full_pmi(one_chain),
            "Training POS tags not held out": variants.with_pos_not_held_out(trainer, voters),
        }
        return Table(
            "2005: closed-3 with a departure undone",
            ("Change", "DHMM1's F", "P", "R", "F"),
            [
                [
                    name,
                    self.measure(System(Soloist(v.vocabulary, v.pos1, v.dhmm1)))[2],
                    *self.measure(replace(self.closed_3, classifier=v)),
                ]
                for name, v in changed.items()
            ],
            "PMI and chains are changed in DHMM1 and DHMM2, and not in the POS taggers.",
        )


def _percentages(result: Score) -> list[float]:
    return [100 * result.precision, 100 * result.recall, 100 * result.f1]
