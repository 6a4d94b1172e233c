"""Runs the papers' experiments and the default pipeline's, and writes their tables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from genelink.errors import UsageError
from genelink.train.learned.stages import read_mined
from genelink.train.reproduce import default, default_ablation, dictionary, ensemble, normalizer
from genelink.train.reproduce.report import Table
from genelink.train.stages import Build


def _ensemble(build: Build, out: Path) -> list[Table]:
    return ensemble.reproduce(build.data, build.table, build.seed)


def _dictionary(build: Build, out: Path) -> list[Table]:
    build.ensure("vectors")
    vectors = build.folder("vectors")
    return dictionary.reproduce(build.data, _scratch(build), build.table, vectors, build.seed)


def _normalizer(build: Build, out: Path) -> list[Table]:
    sources = build.source_folder()
    return normalizer.reproduce(build.data, _scratch(build), build.table, sources, build.out, out)


def _ablation(build: Build, out: Path) -> list[Table]:
    build.ensure("mined")
    return default_ablation.reproduce(build.learned_trainer(), read_mined(build.folder("mined")))


EXPERIMENTS: dict[str, Callable[[Build, Path], list[Table]]] = {
    "ensemble": _ensemble,
    "dictionary": _dictionary,
    "normalizer": _normalizer,
    "default": lambda build, out: default.reproduce(build.data, out),
    "ablation": _ablation,
}
PAPERS = ("ensemble", "dictionary", "normalizer")


def _scratch(build: Build) -> Path:
    (folder := build.work / "reproduce").mkdir(parents=True, exist_ok=True)
    return folder


def run_experiments(build: Build, names: Sequence[str], out: Path) -> Iterator[Path]:
    """Write each experiment's tables as Markdown, and yield the file when it is done."""
    if unknown := [name for name in names if name not in EXPERIMENTS]:
        raise UsageError(
            f"Unknown experiment {unknown[0]!r}. Choose from: {', '.join(EXPERIMENTS)}."
        )
    build.check_data()
    if "normalizer" in names or "ablation" in names:
        build.source_folder()
    out.mkdir(parents=True, exist_ok=True)
    for name in names:
        tables = EXPERIMENTS[name](build, out)
        path = out / f"{name}.md"
        path.write_text("\n".join(table.markdown() for table in tables), encoding="utf-8")
        yield path
