"""The ensemble's folder: word lists as JSON, and arrays in one compressed NumPy archive."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from genelink.manifest import Source, read_manifest, write_manifest
from genelink.recognize.ensemble.arrays import Ints
from genelink.recognize.ensemble.backoff import OutputModel, Patterns
from genelink.recognize.ensemble.dhmm import NameTagger, PosTagger, TransitionModel
from genelink.recognize.ensemble.dictionary import Dictionary
from genelink.recognize.ensemble.features import SvmFeatures
from genelink.recognize.ensemble.observations import Vocabulary
from genelink.recognize.ensemble.refinement import Refiner
from genelink.recognize.ensemble.svm import PairWeights, Svm
from genelink.recognize.ensemble.system import System
from genelink.recognize.ensemble.voting import Voters

PART = "ensemble"
FORMAT_VERSION = 1
_LISTS, _ARRAYS = "lists.json", "arrays.npz"


def save(
    folder: Path,
    voters: Voters,
    refiner: Refiner,
    dictionary: Dictionary,
    sources: Iterable[Source],
    seed: int,
) -> None:
    taggers: dict[str, PosTagger | NameTagger] = {
        name: getattr(voters, name) for name in ("pos1", "pos2", "dhmm1", "dhmm2")
    }
    arrays: dict[str, Any] = {
        "svm/keys": _pack(voters.svm.pairs.keys),
        "svm/weights": voters.svm.pairs.weights,
    }
    for name, tagger in taggers.items():
        arrays[f"{name}/trigrams"] = tagger.transitions.trigrams
        arrays[f"{name}/prior"] = tagger.output.prior
        for template, patterns in tagger.output.patterns.items():
            arrays[f"{name}/{template}/keys"] = _pack(patterns.keys)
            arrays[f"{name}/{template}/corrections"] = patterns.corrections.T.copy()
    lists = {
        "vocabulary": voters.vocabulary.counts,
        "templates": {name: list(tagger.output.patterns) for name, tagger in taggers.items()},
        "pos_tags": [voters.pos1.tags, voters.pos2.tags],
        "word_features": [voters.dhmm1.word_feature, voters.dhmm2.word_feature],
        "svm": asdict(voters.svm.features),
        "refiner": {name: sorted(words) for name, words in asdict(refiner).items()},
        "dictionary": sorted(dictionary.entries),
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _LISTS).write_bytes(json.dumps(lists, separators=(",", ":")).encode())
    np.savez_compressed(folder / _ARRAYS, **arrays)
    write_manifest(folder, PART, FORMAT_VERSION, sources, run="closed-3", seed=seed)


def load(folder: Path) -> System:
    read_manifest(folder, PART, FORMAT_VERSION)
    lists = json.loads((folder / _LISTS).read_bytes())
    with np.load(folder / _ARRAYS) as arrays:
        models = {name: _models(arrays, name, each) for name, each in lists["templates"].items()}
        pairs = PairWeights(_unpack(arrays["svm/keys"]), arrays["svm/weights"])
    voters = Voters(
        Vocabulary(lists["vocabulary"]),
        PosTagger(lists["pos_tags"][0], *models["pos1"]),
        PosTagger(lists["pos_tags"][1], *models["pos2"]),
        Svm(SvmFeatures(**lists["svm"]), pairs),
        NameTagger(lists["word_features"][0], *models["dhmm1"]),
        NameTagger(lists["word_features"][1], *models["dhmm2"]),
    )
    refiner = Refiner(**{name: frozenset(words) for name, words in lists["refiner"].items()})
    return System(voters, True, refiner, Dictionary(lists["dictionary"]))


def _models(
    arrays: Mapping[str, Any], name: str, templates: list[str]
) -> tuple[TransitionModel, OutputModel]:
    patterns = {
        template: Patterns(
            _unpack(arrays[f"{name}/{template}/keys"]),
            arrays[f"{name}/{template}/corrections"].T.copy(),
        )
        for template in templates
    }
    output = OutputModel(arrays[f"{name}/prior"], patterns)
    return TransitionModel(arrays[f"{name}/trigrams"]), output


def _pack(keys: Ints) -> Ints:
    """Sorted keys as their differences, byte by byte, which compress to a fraction."""
    return np.diff(keys, prepend=0).astype("<i8").view(np.uint8).reshape(-1, 8).T.copy()


def _unpack(packed: Ints) -> Ints:
    return np.cumsum(packed.T.copy().view("<i8"))
