"""The default linker: learned rankers over candidate genes, with a calibrated confidence."""

from __future__ import annotations

import json
from collections.abc import Sequence
from math import log
from pathlib import Path

import numpy as np

from genelink.inference import open_session
from genelink.kb.store import GeneTable
from genelink.link.learned.adapted_usage import AdaptedUsage
from genelink.link.learned.cues import CueScanner
from genelink.link.learned.linker import LearnedLinker, Rankers, Reader
from genelink.link.learned.ranking import Scorer
from genelink.link.learned.species import WordModel
from genelink.link.learned.usage import Usage
from genelink.link.profiles import Profiles
from genelink.manifest import find_part, read_manifest

PART, FORMAT_VERSION = "learned", 1


def open_learned_linker(
    bundle: Path, table: GeneTable, more_usages: Sequence[Path] = ()
) -> LearnedLinker:
    folder = find_part(bundle, PART)
    settings = read_manifest(folder, PART, FORMAT_VERSION).settings
    usages = [Usage.open(path) for path in (folder / "usage.marisa", *more_usages)]
    usage = AdaptedUsage(usages, table.history) if more_usages or table.history else usages[0]
    habits = WordModel(settings["habit_taxa"], np.load(folder / "habits.npy"))
    reader = Reader(table, usage, *open_topics(folder, table), habits)
    rankers = Rankers(
        np.array(list(settings["species_weights"].values())),
        *(_scorer(folder / f"{name}.onnx") for name in ("group", "taxon", "verdict")),
    )
    return LearnedLinker(
        table,
        reader,
        Profiles(find_part(bundle, "profiles"), table.history.items()),
        rankers,
        None,
        settings["threshold"],
        _log_odds(settings["threshold"]) - _log_odds(settings["threshold_for_given_species"]),
    )


def open_topics(folder: Path, table: GeneTable) -> tuple[CueScanner, WordModel]:
    fields = json.loads((folder / "topics.json").read_bytes())
    scanner = CueScanner(table, frozenset(fields["not_species"]))
    return scanner, WordModel(fields["taxa"], np.load(folder / "topics.npy"))


def _log_odds(chance: float) -> float:
    return log(chance / (1 - chance))


def _scorer(model: Path) -> Scorer:
    session = open_session(model)
    return lambda rows: session.run(None, {"rows": rows})[0].ravel()
