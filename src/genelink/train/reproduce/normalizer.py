"""Reproduce the 2012 paper's results on BioCreative II Gene Normalization."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from genelink.document import Span
from genelink.evaluate.biocreative import read_bc2gn
from genelink.evaluate.metrics import Score
from genelink.formats.source import read_lines
from genelink.kb.store import GeneTable
from genelink.link.cosine import (
    CosineLinker,
    Departure,
    Lexicon,
    ListedLexicon,
    Settings,
    TableLexicon,
)
from genelink.link.profiles import Profiles
from genelink.manifest import find_part
from genelink.recognize.dictionary import Dictionary, DictionaryRecognizer
from genelink.text.parsed import ParsedText
from genelink.train.cosine import family_lists
from genelink.train.cosine.tuning import MARGIN_CUTS, TASK_LEXICON, Task, training_abstracts, tune
from genelink.train.profiles.counts import ProfileSource, count_sources
from genelink.train.profiles.store import write_profiles
from genelink.train.reproduce.normalizer_errors import Extra, Miss, count_errors
from genelink.train.reproduce.normalizer_figure import plot_thresholds
from genelink.train.reproduce.report import Cell, Table

FIGURE = "figure-3.svg"
_ENTREZ = (ProfileSource.DESCRIPTION,)
_PAPERS_SOURCES = (*_ENTREZ, ProfileSource.GO, ProfileSource.ABSTRACTS)
_PAPERS_BEST = "83.0 (83.5, 82.5)"
_PAPERS_ERRORS: dict[Miss | Extra, int] = dict(
    zip([*Miss, *Extra], (56, 31, 28, 22, 95, 7, 26), strict=True)
)
_OTHER_SYSTEMS: list[list[Cell]] = [
    ["Wermter et al. 2009", 87.8, 85.0, 86.4, ""],
    ["The paper", 83.5, 82.5, 83.0, ""],
    ["Hakenberg et al. 2007", 78.9, 83.3, 81.0, ""],
    ["Fundel and Zimmer 2007", 79.2, 81.5, 80.4, ""],
    ["Schuemie et al. 2007", 75.0, 76.0, 75.5, ""],
    ["Neves et al. 2008", 55.0, 83.3, 66.3, ""],
]


class System(NamedTuple):
    name: str
    lexicon: Lexicon
    departures: frozenset[Departure] = frozenset()


class Run(NamedTuple):
    """A linker with the thresholds that the training abstracts chose."""

    linker: CosineLinker
    settings: Settings


class _Experiments:
    def __init__(self, data: Path, work: Path, table: GeneTable, sources: Path, bundle: Path):
        dictionary = find_part(bundle, "dictionary")
        recognizer = DictionaryRecognizer(dictionary)
        self.training = Task.recognized(data, training_abstracts(data), recognizer)
        self.test = Task.recognized(data, read_bc2gn(data / "test" / "bc2gn"), recognizer)
        self.quoted = with_gold_names(self.test, data / "test" / "bc2gn" / "bc2GNtest.genelist")
        shipped = TableLexicon(table)
        self.systems = (
            System("Task lexicon", ListedLexicon.read(table, data / TASK_LEXICON)),
            System("Gene table", shipped),
            System("Gene table, departures", shipped, frozenset(Departure)),
        )
        self._work = work
        self._margin = cache(Dictionary(dictionary).margin)
        self._families = family_lists(data, table, self.training.gold)
        self._counts = count_sources(data, table, sources)
        self._profiles = cache(self._build_profiles)
        self._bundled = Profiles(find_part(bundle, "profiles"))
        self.run = cache(self._run)

    def _build_profiles(self, use: Collection[ProfileSource]) -> Profiles:
        folder = self._work / "-".join(["profiles", *(source.name.lower() for source in use)])
        write_profiles(self._counts, folder, use)
        return Profiles(folder)

    def _run(
        self, system: System, use: tuple[ProfileSource, ...] = (), approximate: bool = True
    ) -> Run:
        """Without `use`, the profiles are the bundle's."""
        parts = system.lexicon, self._profiles(use) if use else self._bundled, self._margin
        start = Settings(departures=system.departures)
        settings = tune(
            CosineLinker(*parts, self._families.for_tuning),
            self.training,
            start if approximate else replace(start, min_bm25=None),
        )
        return Run(CosineLinker(*parts, self._families.final, settings), settings)

    def row(self, label: str, papers: str, score: Callable[[System], Score]) -> list[Cell]:
        return [label, papers, *(_cell(score(system)) for system in self.systems)]

    def table(
        self, title: str, first: str, rows: Sequence[Sequence[Cell]], note: str = ""
    ) -> Table:
        return Table(title, [first, "Paper", *(system.name for system in self.systems)], rows, note)

    def changed(self, change: Callable[[Settings], Settings]) -> Callable[[System], Score]:
        return lambda s: self.test.score(self.run(s).linker, change(self.run(s).settings))

    def tuned(self, use: tuple[ProfileSource, ...], approximate: bool) -> Callable[[System], Score]:
        return lambda system: self.test.score(*self.run(system, use, approximate))


def reproduce(
    data: Path, work: Path, table: GeneTable, sources: Path, bundle: Path, out: Path
) -> list[Table]:
    """The paper's tables and our ablations. Figure 3 is written into the folder `out`."""
    lab = _Experiments(data, work, table, sources, bundle)
    curves = {
        system.name: {
            cut: lab.test.score(run.linker, replace(run.settings, min_margin=cut))
            for cut in MARGIN_CUTS.tolist()
        }
        for system in lab.systems
        for run in [lab.run(system)]
    }
    out.mkdir(parents=True, exist_ok=True)
    plot_thresholds(curves, out / FIGURE)
    return [
        _mapping(lab),
        _filtering(lab),
        _comparison(lab),
        *_errors(lab),
        _thresholds(lab),
        _profile_sources(lab),
        _departures(lab),
    ]


def with_gold_names(task: Task, answers: Path) -> Task:
    """The task with the names that its answer file quotes as the spans."""
    quoted: dict[str | None, list[str]] = {document.id: [] for document in task.gold}
    for line in read_lines(answers):
        pmid, _, *names = line.content.split("\t")
        quoted[pmid] += filter(None, map(str.strip, names))
    texts, spans = [], []
    for document in task.gold:
        text, found = document.text, set()
        for name in quoted[document.id]:
            if name not in text:  # a few are quoted loosely
                text += f" {name}."
            start = text.index(name)
            found.add(Span(start, start + len(name)))
        texts.append(ParsedText(text))
        spans.append(sorted(found))
    return replace(task, texts=texts, spans=spans)


def _cell(score: Score) -> str:
    return f"{100 * score.f1:.1f} ({100 * score.precision:.1f}, {100 * score.recall:.1f})"


def _mapping(lab: _Experiments) -> Table:
    rows = [
        lab.row("Exact + Entrez", "79.3 (81.8, 76.9)", lab.tuned(_ENTREZ, False)),
        lab.row("Exact + approximate + Entrez", "80.9 (81.7, 80.1)", lab.tuned(_ENTREZ, True)),
        lab.row("Exact + approximate + Entrez + external", _PAPERS_BEST, lab.changed(replace)),
        lab.row(
            "The same, on gold mentions",
            "90.5 (94.3, 87.0)",
            lambda s: lab.quoted.score(*lab.run(s)),
        ),
    ]
    note = "Each cell is F (precision, recall) on the 262 test abstracts."
    return lab.table("2012, Table 4: mapping and disambiguation", "Method", rows, note)


def _filtering(lab: _Experiments) -> Table:
    def only(lists: bool, cosine: bool, margin: bool) -> Callable[[System], Score]:
        return lab.changed(
            lambda tuned: replace(
                tuned,
                lists=lists,
                min_cosine=tuned.min_cosine if cosine else None,
                min_margin=tuned.min_margin if margin else None,
            )
        )

    papers_cuts = lab.changed(lambda tuned: replace(tuned, min_margin=-0.8, min_cosine=0.1))
    rows = [
        lab.row("Unfiltered", "66.8 (53.6, 88.7)", only(False, False, False)),
        lab.row("Families and cell lines", "73.3 (62.8, 88.0)", only(True, False, False)),
        lab.row("Cosine", "74.0 (66.7, 83.1)", only(False, True, False)),
        lab.row("Dictionary confidence", "74.1 (66.5, 83.7)", only(False, False, True)),
        lab.row("All three", _PAPERS_BEST, only(True, True, True)),
        lab.row("All three, at the paper's cuts", _PAPERS_BEST, papers_cuts),
    ]
    return lab.table("2012, Table 5: filtering", "Filter", rows)


def _comparison(lab: _Experiments) -> Table:
    rows = list(_OTHER_SYSTEMS)
    for system in lab.systems:
        score = lab.test.score(*lab.run(system))
        low, high = score.intervals().f1
        measures = (100 * value for value in (score.precision, score.recall, score.f1))
        rows.append([system.name, *measures, f"{100 * low:.1f} to {100 * high:.1f}"])
    columns = ["System", "Precision", "Recall", "F", "95% interval of F"]
    note = "The other systems' figures are as the paper quotes them."
    return Table("2012, Table 6: other systems", columns, rows, note)


def _errors(lab: _Experiments) -> list[Table]:
    counts = []
    for linker, settings in map(lab.run, lab.systems):
        linker.settings = settings
        counts.append(count_errors(linker, lab.test, lab.quoted))

    def table(title: str, causes: Sequence[Miss | Extra]) -> Table:
        rows: list[list[Cell]] = [
            [cause.value, _PAPERS_ERRORS[cause], *(count[cause] for count in counts)]
            for cause in causes
        ]
        return lab.table(title, "Cause", rows)

    return [
        table("2012, Table 7: missed genes", list(Miss)),
        table("2012, Table 8: wrong genes", list(Extra)),
    ]


def _thresholds(lab: _Experiments) -> Table:
    chosen = [lab.run(system).settings for system in lab.systems]
    rows = [
        ["BM25 score", "not stated", *(str(settings.min_bm25) for settings in chosen)],
        ["Dictionary confidence", "-0.8", *(str(settings.min_margin) for settings in chosen)],
        ["Cosine", "0.1", *(str(settings.min_cosine) for settings in chosen)],
    ]
    return lab.table("2012: thresholds, set on the 281 training abstracts", "Threshold", rows)


def _profile_sources(lab: _Experiments) -> Table:
    steps = {
        "Entrez description": ("80.9 (81.7, 80.1)", _ENTREZ),
        "+ GO terms": ("", _PAPERS_SOURCES[:2]),
        "+ linked abstracts: the paper's three": (_PAPERS_BEST, _PAPERS_SOURCES),
        "The three + RefSeq summaries": ("", (*_PAPERS_SOURCES, ProfileSource.SUMMARY)),
        "The three + mention contexts": ("", (*_PAPERS_SOURCES, ProfileSource.MENTIONS)),
    }
    rows = [lab.row(label, papers, lab.tuned(use, True)) for label, (papers, use) in steps.items()]
    rows.append(lab.row("All five", "", lab.changed(replace)))
    return lab.table("2012: what profiles are made of", "Sources", rows)


def _departures(lab: _Experiments) -> Table:
    def cell(departures: frozenset[Departure]) -> str:
        return _cell(lab.test.score(*lab.run(lab.systems[-1]._replace(departures=departures))))

    rows = [[str(d), cell(frozenset({d})), cell(frozenset(Departure) - {d})] for d in Departure]
    columns = ["Departure", "The paper's steps and this one", "All but this one"]
    return Table("2012: each departure, on the gene table", columns, rows)
