"""Assembles a pipeline from options."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from importlib.metadata import version
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from genelink.errors import BundleError, UsageError
from genelink.link import Linker
from genelink.manifest import BUNDLE, MANIFEST, bundle_version, find_part
from genelink.pipeline import Pipeline
from genelink.recognize import Guideline, Recognizer
from genelink.tuned import TunedModel

if TYPE_CHECKING:
    from genelink.kb.store import GeneTable
    from genelink.link.learned.linker import LearnedLinker
    from genelink.names.matching import NameMatch, NameMatcher
    from genelink.names.own import OwnNames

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
    keep_spans: bool = False,
    kb: str | Path | None = None,
    model: str | Path | None = None,
    names: str | Path | None = None,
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
        keep_spans: Link the mentions that each `Document` comes with, instead of finding any.
        kb: A gene table from `genelink kb build`.
        model: A model from `genelink train --corpus`.
        names: A file of gene names to add or to block.
    """
    return Loader(bundle, kb=kb, model=model, names=names).pipeline(
        species=species,
        threshold=threshold,
        guideline=guideline,
        recognizer=recognizer,
        linker=linker,
        keep_spans=keep_spans,
    )


def match_names(
    names: Iterable[str],
    *,
    species: str | int | Iterable[str | int] | None = None,
    context: str = "",
    kb: str | Path | None = None,
) -> list[NameMatch]:
    """Report each entry of a gene list as matched, ambiguous or unknown, in order.

    Without `species`, the list's one species is inferred from its entries and the `context`.
    """
    if isinstance(names, str):
        raise UsageError("match_names() takes several names. Put a single one in a list.")
    listed, loader = [str(name) for name in names], Loader(kb=kb)
    species = loader.infer_species(listed, context) if species is None else species
    return loader.matcher(species).match(listed, context)


class Loader:
    """Opens each part of a bundle once, for any number of pipelines.

    Parts are imported as they are needed, which keeps `import genelink` quick.
    """

    def __init__(
        self,
        bundle: str | Path | None = None,
        *,
        kb: str | Path | None = None,
        model: str | Path | None = None,
        names: str | Path | None = None,
    ) -> None:
        self._folder = BUNDLE if bundle is None else Path(bundle)
        if not any((self._folder / part.name).is_dir() for part in BUNDLE.iterdir()):
            raise BundleError(
                f"{self._folder} is no bundle. Name the folder that has the parts, such as genes/."
            )
        self.table = open_table(kb, self._folder)
        self._model = None if model is None else TunedModel(Path(model))
        self._names = None
        if names is not None:
            from genelink.names.file import read_own_names

            self._names = read_own_names(Path(names), self.table)
        self._versions = {"version": version("genelink"), "bundle": bundle_version(self._folder)}
        own_data = {
            "kb": None if kb is None else self.table,
            "model": self._model,
            "names": self._names,
        }
        self._fingerprints = {
            option: part.fingerprint for option, part in own_data.items() if part is not None
        }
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
        keep_spans: bool = False,
    ) -> Pipeline:
        """The options are those of `load`."""
        _check_choice("guideline", guideline, get_args(Guideline))
        _check_choice("recognizer", recognizer, RECOGNIZERS)
        _check_choice("linker", linker, LINKERS)
        if (
            self._model
            and recognizer != "neural"
            and not (self._model.usages and linker == "learned")
        ):
            raise UsageError(
                "A fine-tuned model needs the neural recognizer. Leave one of them out."
            )
        if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
            raise UsageError(f"The threshold must be a number from 0 to 1, not {threshold!r}.")
        taxa = None if species is None else self.table.resolve_species(species_names(species))
        options = {
            "species": sorted(taxa) if taxa else None,
            "threshold": threshold,
            "guideline": guideline,
            "recognizer": recognizer,
            "linker": linker,
            **({"keep_spans": True} if keep_spans else {}),
            **self._fingerprints,
        }
        return Pipeline(
            self._recognizer(recognizer, guideline if recognizer == "neural" else "bc2gm"),
            self._linker(linker, taxa, threshold),
            {**self._versions, "options": options},
            keep_spans,
        )

    def matcher(
        self, species: str | int | Iterable[str | int], linker: str = "learned"
    ) -> NameMatcher:
        """Matches gene lists of these species."""
        from genelink.names.matching import NameMatcher

        _check_choice("linker", linker, LINKERS)
        taxa = self.table.resolve_species(species_names(species))
        return NameMatcher(self.table, self._linker(linker, taxa, None), self._names, taxa)

    def infer_species(self, names: Sequence[str], context: str = "") -> int:
        """The taxon that a gene list is most likely of."""
        from genelink.names.matching import infer_species

        return infer_species(self.table, self._linker("learned", None, None), names, context)

    def part(self, name: str) -> Path:
        """The folder that a part of the bundle is read from."""
        if name == "neural" and self._model:
            return self._model.network
        return find_part(self._folder, name)

    def _open_recognizer(self, name: str, guideline: Guideline) -> Recognizer:
        recognizer = self._open_model_recognizer(name, guideline)
        if not self._names:
            return recognizer
        from genelink.names.overrides import OwnNameRecognizer

        return OwnNameRecognizer(recognizer, self._names, self.table)

    def _open_model_recognizer(self, name: str, guideline: Guideline) -> Recognizer:
        folder = self.part(name)
        if name == "ensemble":
            from genelink.recognize.ensemble import EnsembleRecognizer

            return EnsembleRecognizer(folder)
        if name == "dictionary":
            from genelink.recognize.dictionary import DictionaryRecognizer

            return DictionaryRecognizer(folder)
        from genelink.recognize.neural import NeuralRecognizer

        return NeuralRecognizer(folder, self.table, guideline)

    def _linker(self, name: str, taxa: frozenset[int] | None, threshold: float | None) -> Linker:
        linker = self._model_linker(name, taxa, threshold)
        for names in filter(None, (self._corpus_names, self._names)):
            from genelink.names.overrides import OwnNameLinker

            linker = OwnNameLinker(linker, names, self.table, taxa)
        return linker

    @cached_property
    def _corpus_names(self) -> OwnNames | None:
        if not (self._model and self._model.names):
            return None
        from genelink.names.own import ortholog_names

        return ortholog_names(self.table, self._model.names)

    def _model_linker(
        self, name: str, taxa: frozenset[int] | None, threshold: float | None
    ) -> Linker:
        if name == "cosine":
            return self._cosine_linker(taxa, threshold)
        return self._learned_linker.with_options(taxa, threshold)

    def _open_cosine_linker(self, taxa: frozenset[int] | None, threshold: float | None) -> Linker:
        from genelink.link.cosine import open_cosine_linker

        return open_cosine_linker(self._folder, self.table, taxa, threshold)

    @cached_property
    def _learned_linker(self) -> LearnedLinker:
        from genelink.link.learned import open_learned_linker

        return open_learned_linker(
            self._folder, self.table, self._model.usages if self._model else ()
        )


def open_table(kb: str | Path | None = None, bundle: Path | None = None) -> GeneTable:
    """The gene table in `kb` or in its genes/; or else the bundle's; or else the shipped one."""
    from genelink.kb.store import GeneTable

    folder = find_part(bundle or BUNDLE, "genes") if kb is None else Path(kb)
    for candidate in (folder, folder / "genes"):
        if (candidate / MANIFEST).is_file():
            return GeneTable(candidate)
    raise BundleError(f"{folder} is no gene table. Name a folder that `genelink kb build` wrote.")


def _check_choice(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"Unknown {option} {value!r}. Choose one of: {', '.join(choices)}.")


def species_names(species: str | int | Iterable[str | int]) -> list[str]:
    listed = [species] if isinstance(species, str | int) else species
    names = [name.strip() for entry in listed for name in str(entry).split(",") if name.strip()]
    if not names:
        raise UsageError("No species was named. Name one, or leave the option out.")
    return names
