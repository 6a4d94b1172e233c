"""The 2012 paper's gene mention tagger on BC2GM, beside its authors' figures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from genelink.document import Document, Mention
from genelink.evaluate import metrics
from genelink.evaluate.biocreative import read_bc2gm
from genelink.kb.store import GeneTable
from genelink.recognize.dictionary import DictionaryRecognizer
from genelink.recognize.dictionary.combine import apart, choose
from genelink.recognize.dictionary.dictionary import ScoredNames
from genelink.recognize.dictionary.entries import TAGGING_CUT, Match, forward_maximum
from genelink.recognize.dictionary.recognizer import Reading, read
from genelink.text.parsed import ParsedText
from genelink.train.dictionary import DictionaryTraining
from genelink.train.dictionary.builder import DictionaryBuilder
from genelink.train.reproduce.report import Cell, Table

_CRF_CHANCE = 0.3
"""The least chance of a span of the CRF alone: the best on held-out training sentences."""
_TEXT_STEPS = (64, 16, 4)

Method = Callable[[Reading], list[Match]]


def reproduce(data: Path, work: Path, table: GeneTable, vectors: Path, seed: int) -> list[Table]:
    training = DictionaryTraining(data, table, vectors, work, seed)
    builder = training.run(work / "dictionary")
    trial = _Trial(read_bc2gm(data / "test" / "bc2gm"), DictionaryRecognizer(work / "dictionary"))
    whole = trial.read(trial.recognizer.dictionary)

    def row(name: str, readings: list[Reading], method: Method, paper: str = "") -> list[Cell]:
        score = trial.score(readings, method)
        return [name, 100 * score.precision, 100 * score.recall, 100 * score.f1, paper]

    methods = [
        row("Dictionary, lexical SVM", trial.read(builder.excerpt(trial.gold, 0)), _dictionary),
        row("Dictionary, FCG SVM", trial.read(builder.excerpt(trial.gold, 1)), _dictionary),
        row("Dictionary, both SVMs", whole, _dictionary, "86.2"),
        row("CRF alone", whole, _crf),
        row("Dictionary and CRF, plain union", whole, _union),
        row("Dictionary and CRF, weighed (shipped)", whole, trial.combined, "89.05"),
    ]
    amounts = []
    for step in _TEXT_STEPS:
        sample = training.stream.sample(step)
        names = DictionaryBuilder(builder.supervision, sample).excerpt(trial.gold)
        amounts.append([f"1/{step}", sample.size / 1e6, *trial.ablation(trial.read(names))])
    amounts.append(["all", training.stream.size / 1e6, *trial.ablation(whole)])
    return [
        Table(
            "2012: gene mentions on BC2GM",
            ["Method", "Precision", "Recall", "F", "Paper's F"],
            methods,
            "The official measure, with alternative spans. The dictionary is cut at -0.2.",
        ),
        Table(
            "2012: the tagger by amount of unlabelled text",
            ["Text", "Million terms", "Coverage", "Dictionary F", "Dictionary and CRF F"],
            amounts,
            "Coverage is the share of gold mentions that are entries, whatever their margins. "
            "The CRF and the weights of the combination are the same in every row.",
        ),
    ]


def _dictionary(reading: Reading) -> list[Match]:
    return forward_maximum(reading.matches, TAGGING_CUT)


def _crf(reading: Reading) -> list[Match]:
    chances = reading.beliefs.spans
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    return apart(Match(*span, margin=0.0) for span in ranked if chances[span] > _CRF_CHANCE)


def _union(reading: Reading) -> list[Match]:
    return apart(_crf(reading) + _dictionary(reading))


class _Trial:
    def __init__(self, gold: Sequence[Document], recognizer: DictionaryRecognizer) -> None:
        self.gold, self.recognizer = gold, recognizer
        self._texts = [ParsedText(document.text) for document in gold]

    def read(self, names: ScoredNames) -> list[Reading]:
        return list(read(self._texts, names, self.recognizer.crf))

    def combined(self, reading: Reading) -> list[Match]:
        return choose(reading.proposals, self.recognizer.weights)

    def score(self, readings: list[Reading], method: Method) -> metrics.Score:
        found = [Document(document.text) for document in self.gold]
        for reading in readings:
            document = found[reading.owner]
            for match in method(reading):
                start, end = reading.sentence.place(match.first, match.last)
                document.mentions.append(Mention(start, end, document.text[start:end]))
        return metrics.spans_with_alternatives(self.gold, found)

    def ablation(self, readings: list[Reading]) -> list[Cell]:
        coverage = self.score(readings, lambda reading: reading.matches).recall
        alone, together = (self.score(readings, m).f1 for m in (_dictionary, self.combined))
        return [100 * coverage, 100 * alone, 100 * together]
