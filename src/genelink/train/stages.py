"""Rebuilds the bundle, or some of its parts, in stages that a second run resumes."""

from __future__ import annotations

import hashlib
import logging
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from genelink.errors import InputError, UsageError
from genelink.kb.build import build_table
from genelink.kb.sources import SourceFolder
from genelink.kb.store import GeneTable
from genelink.link.profiles import Profiles
from genelink.manifest import MANIFEST, checksum, find_part
from genelink.train import credits
from genelink.train.corpora import FOLDS
from genelink.train.cosine import train_cosine
from genelink.train.dictionary import train_dictionary
from genelink.train.ensemble import train_ensemble
from genelink.train.learned import stages as learned
from genelink.train.neural import stages as neural
from genelink.train.neural.vocabulary import prepare_vocabulary
from genelink.train.profiles import train_profiles
from genelink.train.vectors import train_vectors

PARTS = ("genes", "profiles", "neural", "learned", "ensemble", "dictionary", "cosine")
"""The stages whose results make up a bundle. The others stay in the work folder."""
TEACHERS = tuple(f"teacher-{fold}" for fold in range(FOLDS))

log = logging.getLogger(__name__)


class Stage(NamedTuple):
    needs: tuple[str, ...]
    """Other stages, and the inputs `data`, `sources` and `texts`."""
    run: Callable[[Path], None]


_CORPORA = {
    "profiles": ("text",),
    "vectors": ("text",),
    "pretrained": neural.CORPORA,
    "topics": ("machine", "text"),
    "mined": learned.CORPORA,
    "ensemble": ("genetag",),
    "dictionary": ("bc2gm",),
    "cosine": ("gnormplus",),
}
"""By the first stage that reads them."""


@dataclass
class Build:
    data: Path
    work: Path
    out: Path
    sources: Path | None = None
    texts: Sequence[Path] = ()
    seed: int = 0
    _wanted: frozenset[str] = frozenset()
    _stamps: dict[str, str] = field(default_factory=dict)

    def run(self, parts: Iterable[str]) -> None:
        """Build these parts. Others that they need come from `out`, or else the shipped bundle."""
        self._wanted = frozenset(parts)
        if unknown := sorted(self._wanted - set(PARTS)):
            raise UsageError(f"Unknown part {unknown[0]!r}. Choose from: {', '.join(PARTS)}.")
        self.check_data()
        for part in self._wanted:
            self._check(part)
        for part in PARTS:
            if part in self._wanted:
                self.ensure(part)

    def check_data(self) -> None:
        if not (self.data / "train").is_dir():
            raise InputError(f"{self.data} has no train/ folder. docs/training.md has the layout.")

    def ensure(self, name: str) -> str:
        """Run a stage unless its inputs are as they were, and return their fingerprint."""
        if name not in self._stamps:
            self._stamps[name] = self._ensure(name)
        return self._stamps[name]

    def folder(self, name: str) -> Path:
        return find_part(self.out, name) if name in PARTS else self.work / name

    @cached_property
    def table(self) -> GeneTable:
        return GeneTable(self.folder("genes"))

    def learned_trainer(self) -> learned.Trainer:
        profiles, teachers = Profiles(self.folder("profiles")), [self.work / t for t in TEACHERS]
        topics = self.work / "topics"
        return learned.Trainer(self.data, self.table, profiles, topics, teachers, self.seed)

    def _is_built_here(self, name: str) -> bool:
        return name in self._stages and (name in self._wanted or name not in PARTS)

    def _check(self, name: str) -> None:
        """Refuse now, rather than after an hour of training."""
        if name == "sources":
            self.source_folder()
        elif self._is_built_here(name):
            credits.require(self.data, *_CORPORA.get(name, ()))
            folder = self.out / name
            if name in PARTS and folder.exists() and not (folder / MANIFEST).is_file():
                raise UsageError(f"{folder} exists and is no part of a bundle. Choose another -o.")
            for need in self._stages[name].needs:
                self._check(need)

    def _ensure(self, name: str) -> str:
        if name not in self._stages:
            return _fingerprint(map(checksum, self._input_files(name)))
        if not self._is_built_here(name):
            return checksum(self.folder(name) / MANIFEST)
        self._check(name)
        stage = self._stages[name]
        stamp = _fingerprint([name, str(self.seed), *map(self.ensure, stage.needs)])
        target = self.out / name if name in PARTS else self.work / name
        stamp_file = self.work / f"{name}.done"
        if stamp_file.is_file() and stamp_file.read_text() == f"{stamp} {_result(target)}":
            log.info("%s: up to date", name)
        else:
            log.info("%s: building", name)
            _replace_folder(target, stage.run)
            self.work.mkdir(parents=True, exist_ok=True)
            stamp_file.write_text(f"{stamp} {_result(target)}")
        return checksum(target / MANIFEST) if name in PARTS else _result(target)

    def _input_files(self, name: str) -> list[Path]:
        if name == "texts":
            return list(self.texts)
        folder = self.data if name == "data" else self.source_folder()
        return _files(folder)

    def source_folder(self) -> Path:
        if self.sources is None:
            raise UsageError("This needs the gene databases. Name their folder with --sources.")
        return self.sources

    @cached_property
    def _stages(self) -> dict[str, Stage]:
        data, work, seed = self.data, self.work, self.seed

        def tagger() -> neural.Trainer:
            return neural.Trainer(data, self.table, work / "vocabulary", seed)

        def genes(out: Path) -> None:
            held_out = data / "test" / "pmids.txt"
            pmids = held_out.read_text().split() if held_out.exists() else ()
            build_table(self.source_folder(), out, exclude_pmids=pmids)

        def teacher(fold: int, out: Path) -> None:
            tagger().train_teacher(work / "pretrained", fold, out)

        def student(out: Path) -> None:
            tagger().train_student(work / "pretrained", [work / name for name in TEACHERS], out)

        def mine(out: Path) -> None:
            links = SourceFolder(self.source_folder()).all("gene2pubmed")
            self.learned_trainer().mine(links, out)

        def profiles(out: Path) -> None:
            train_profiles(data, self.table, self.source_folder(), out, texts=self.texts)

        def dictionary(out: Path) -> None:
            (scratch := work / "dictionary").mkdir(parents=True, exist_ok=True)
            train_dictionary(data, self.table, work / "vectors", scratch, out, seed)

        linking = ("data", "genes", "profiles", "topics", *TEACHERS)
        return {
            "genes": Stage(("data", "sources"), genes),
            "profiles": Stage(("data", "sources", "texts", "genes"), profiles),
            "vectors": Stage(("data",), lambda out: train_vectors(data, out, seed)),
            "vocabulary": Stage(
                ("vectors",), lambda out: prepare_vocabulary(work / "vectors", out, seed)
            ),
            "pretrained": Stage(
                ("data", "genes", "vocabulary"), lambda out: tagger().pretrain(out)
            ),
            **{
                name: Stage(("pretrained",), partial(teacher, fold))
                for fold, name in enumerate(TEACHERS)
            },
            "neural": Stage(TEACHERS, student),
            "topics": Stage(
                ("data", "genes"), lambda out: learned.train_topics(data, self.table, out, seed)
            ),
            "mined": Stage(("sources", *linking), mine),
            "learned": Stage(
                (*linking, "mined"), lambda out: self.learned_trainer().train(work / "mined", out)
            ),
            "ensemble": Stage(("data",), lambda out: train_ensemble(data, out, seed)),
            "dictionary": Stage(("data", "genes", "vectors"), dictionary),
            "cosine": Stage(
                ("data", "genes", "profiles", "dictionary"),
                lambda out: train_cosine(data, self.table, self.out, out, seed),
            ),
        }


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _fingerprint(parts: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()


def _result(folder: Path) -> str:
    return _fingerprint(map(checksum, _files(folder)))


def _replace_folder(target: Path, write: Callable[[Path], None]) -> None:
    """A stage that is stopped half-way leaves the older result as it was."""
    unfinished = target.with_name(f".{target.name}.unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    unfinished.mkdir(parents=True)
    try:
        write(unfinished)
        shutil.rmtree(target, ignore_errors=True)
        unfinished.rename(target)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
