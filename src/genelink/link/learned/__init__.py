"""The default linker: learned rankers over candidate genes, with a calibrated confidence."""

from __future__ import annotations

from collections.abc import Set
from pathlib import Path

import numpy as np

from genelink.inference import open_session
from genelink.kb.store import GeneTable
from genelink.link.learned.cues import CueScanner
from genelink.link.learned.linker import LearnedLinker, Rankers, Reader
from genelink.link.learned.ranking import Scorer
from genelink.link.learned.species import TopicModel
from genelink.link.learned.usage import Usage
from genelink.link.profiles import Profiles
from genelink.manifest import find_part, read_manifest

PART, FORMAT_VERSION = "learned", 1


def open_learned_linker(
    bundle: Path, table: GeneTable, taxa: Set[int] | None, threshold: float | None
) -> LearnedLinker:
    folder = find_part(bundle, PART)
    settings = read_manifest(folder, PART, FORMAT_VERSION).settings
    not_species = frozenset((folder / "not_species.txt").read_text(encoding="utf-8").split())
    reader = Reader(
        table,
        Usage.open(folder / "usage.marisa"),
        CueScanner(table, not_species),
        TopicModel(settings["topic_taxa"], np.load(folder / "topics.npy")),
    )
    rankers = Rankers(
        list(settings["species_weights"].values()),
        *(_scorer(folder / f"{name}.onnx") for name in ("group", "taxon", "verdict")),
    )
    return LearnedLinker(
        table,
        reader,
        Profiles(find_part(bundle, "profiles")),
        rankers,
        taxa,
        settings["threshold"] if threshold is None else threshold,
    )


def _scorer(model: Path) -> Scorer:
    session = open_session(model)
    return lambda rows: session.run(None, {"rows": rows})[0].ravel()
