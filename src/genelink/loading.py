"""Assembles a pipeline from options."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from genelink.errors import BundleError, UsageError
from genelink.link import Linker
from genelink.manifest import BUNDLE, bundle_version, find_part
from genelink.pipeline import Pipeline
from genelink.recognize import Guideline, Recognizer

if TYPE_CHECKING:
    from genelink.kb.store import GeneTable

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
    # Imported here and below, so that `import genelink` loads only what the options call for.
    from importlib.metadata import version

    from genelink.kb.store import GeneTable

    _check_choice("guideline", guideline, get_args(Guideline))
    _check_choice("recognizer", recognizer, RECOGNIZERS)
    _check_choice("linker", linker, LINKERS)
    if threshold is not None and not (isinstance(threshold, int | float) and 0 <= threshold <= 1):
        raise UsageError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")
    folder = BUNDLE if bundle is None else Path(bundle)
    if not any((folder / part.name).is_dir() for part in BUNDLE.iterdir()):
        raise BundleError(
            f"{folder} is no bundle. Name the folder that holds the parts, such as genes/."
        )
    table = GeneTable(find_part(folder, "genes"))
    taxa = None if species is None else table.resolve_species(_species_names(species))
    options = {
        "species": sorted(taxa) if taxa else None,
        "threshold": threshold,
        "guideline": guideline,
        "recognizer": recognizer,
        "linker": linker,
    }
    return Pipeline(
        _load_recognizer(recognizer, folder, table, guideline),
        _load_linker(linker, folder, table, taxa, threshold),
        {"version": version("genelink"), "bundle": bundle_version(folder), "options": options},
    )


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {option} {value!r}. Choose one of: {', '.join(choices)}.")


def _species_names(species: str | int | Iterable[str | int]) -> list[str]:
    listed = [species] if isinstance(species, str | int) else species
    names = [name.strip() for entry in listed for name in str(entry).split(",") if name.strip()]
    if not names:
        raise UsageError("No species was named. Name one, or leave the option out to infer it.")
    return names


def _load_recognizer(name: str, bundle: Path, table: GeneTable, guideline: Guideline) -> Recognizer:
    folder = find_part(bundle, name)
    if name == "ensemble":
        from genelink.recognize.ensemble import EnsembleRecognizer

        return EnsembleRecognizer(folder)
    if name == "dictionary":
        from genelink.recognize.dictionary import DictionaryRecognizer

        return DictionaryRecognizer(folder)
    from genelink.recognize.neural import NeuralRecognizer

    return NeuralRecognizer(folder, table, guideline)


def _load_linker(
    name: str, bundle: Path, table: GeneTable, taxa: frozenset[int] | None, threshold: float | None
) -> Linker:
    if name == "cosine":
        from genelink.link.cosine import open_cosine_linker

        return open_cosine_linker(bundle, table, taxa, threshold)
    from genelink.link.learned import open_learned_linker

    return open_learned_linker(bundle, table, taxa, threshold)
