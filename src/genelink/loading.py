"""Assembles a pipeline from options."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from genelink.errors import BundleError, UsageError
from genelink.link import Linker
from genelink.manifest import BUNDLE, bundle_version, find_part
from genelink.pipeline import Pipeline
from genelink.recognize import Guideline, Recognizer

if TYPE_CHECKING:
    from genelink.link.learned.linker import LearnedLinker

RECOGNIZERS = ("neural", "ensemble", "dictionary")
LINKERS = ("learned", "cosine")


def load(
    *,
    species: str | int | Iterable[str | int] | None = None,
    threshold: float | None = None,
    guideline: Guideline = "ncbi",
    recognizer: str = "neural",
    linker: str = "learned",
    bundle: str | Path | None = None,
) -> Pipeline:
    """Open the gene table and the models. Nothing is downloaded.

    Args:
        species: Limits the answers to these taxa, as names or NCBI Taxonomy IDs. Without it,
            each mention's species is inferred.
        threshold: From 0 to 1. Higher values link fewer mentions, more precisely.
        guideline: `ncbi` marks spans as NCBI's corpora do; `bc2gm` marks broader ones.
        recognizer: `neural`, `ensemble` (the 2005 paper) or `dictionary` (the 2012 paper).
        linker: `learned` or `cosine` (the 2012 paper).
        bundle: A folder of rebuilt parts. Those that it lacks come from the shipped bundle.
    """
    return Loader(bundle).pipeline(
        species=species,
        threshold=threshold,
        guideline=guideline,
        recognizer=recognizer,
        linker=linker,
    )


class Loader:
    """Opens each part of a bundle once, for any number of pipelines.

    Parts are imported as they are needed, which keeps `import genelink` quick.
    """

    def __init__(self, bundle: str | Path | None = None) -> None:
        from genelink.kb.store import GeneTable

        self._folder = BUNDLE if bundle is None else Path(bundle)
        if not any((self._folder / part.name).is_dir() for part in BUNDLE.iterdir()):
            raise BundleError(
                f"{self._folder} is no bundle. Name the folder that holds the parts, such as genes/."
            )
        self.table = GeneTable(find_part(self._folder, "genes"))
        self._versions = {"version": version("genelink"), "bundle": bundle_version(self._folder)}
        self._recognizer = cache(self._open_recognizer)
        self._cosine_linker = lru_cache(maxsize=4)(self._open_cosine_linker)

    def pipeline(
        self,
        *,
        species: str | int | Iterable[str | int] | None = None,
        threshold: float | None = None,
        guideline: Guideline = "ncbi",
        recognizer: str = "neural",
        linker: str = "learned",
    ) -> Pipeline:
        """The options are those of `load`."""
        _check_choice("guideline", guideline, get_args(Guideline))
        _check_choice("recognizer", recognizer, RECOGNIZERS)
        _check_choice("linker", linker, LINKERS)
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise UsageError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")
        taxa = None if species is None else self.table.resolve_species(_species_names(species))
        options = {
            "species": sorted(taxa) if taxa else None,
            "threshold": threshold,
            "guideline": guideline,
            "recognizer": recognizer,
            "linker": linker,
        }
        return Pipeline(
            self._recognizer(recognizer, guideline if recognizer == "neural" else "bc2gm"),
            self._linker(linker, taxa, threshold),
            {**self._versions, "options": options},
        )

    def _open_recognizer(self, name: str, guideline: Guideline) -> Recognizer:
        folder = find_part(self._folder, name)
        if name == "ensemble":
            from genelink.recognize.ensemble import EnsembleRecognizer

            return EnsembleRecognizer(folder)
        if name == "dictionary":
            from genelink.recognize.dictionary import DictionaryRecognizer

            return DictionaryRecognizer(folder)
        from genelink.recognize.neural import NeuralRecognizer

        return NeuralRecognizer(folder, self.table, guideline)

    def _linker(self, name: str, taxa: frozenset[int] | None, threshold: float | None) -> Linker:
        if name == "cosine":
            return self._cosine_linker(taxa, threshold)
        learned = self._learned_linker
        threshold = learned.threshold if threshold is None else threshold
        return replace(learned, taxa=taxa, threshold=threshold)

    def _open_cosine_linker(self, taxa: frozenset[int] | None, threshold: float | None) -> Linker:
        from genelink.link.cosine import open_cosine_linker

        return open_cosine_linker(self._folder, self.table, taxa, threshold)

    @cached_property
    def _learned_linker(self) -> LearnedLinker:
        from genelink.link.learned import open_learned_linker

        return open_learned_linker(self._folder, self.table)


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {option} {value!r}. Choose one of: {', '.join(choices)}.")


def _species_names(species: str | int | Iterable[str | int]) -> list[str]:
    listed = [species] if isinstance(species, str | int) else species
    names = [name.strip() for entry in listed for name in str(entry).split(",") if name.strip()]
    if not names:
        raise UsageError("No species was named. Name one, or leave the option out to infer it.")
    return names
