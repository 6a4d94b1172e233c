"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from genelink.errors import UsageError
from genelink.formats.output import is_stream
from genelink.loading import LINKERS, RECOGNIZERS

Species = Annotated[
    list[str] | None,
    Option(
        metavar="LIST",
        help="Limit the answers to these species: names or NCBI Taxonomy IDs, as in human,10090. "
        "Without it, each mention's species is inferred.",
    ),
]
Threshold = Annotated[
    float | None,
    Option(
        metavar="P",
        help="The least confidence, from 0 to 1, at which a mention is linked. "
        "Higher values trade recall for precision.",
    ),
]
Guideline = Annotated[
    str | None,
    Option(
        metavar="ncbi|bc2gm",
        help="Mark spans as NCBI's corpora do (the default), or as BioCreative II's broader ones.",
    ),
]
Recognizer = Annotated[str, Option(metavar="|".join(RECOGNIZERS), help="What finds the names.")]
Linker = Annotated[str, Option(metavar="|".join(LINKERS), help="What links names to genes.")]
Bundle = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="A rebuilt bundle. The parts that it lacks come from the shipped one.",
    ),
]
Kb = Annotated[Path | None, Option(metavar="FOLDER", help="A gene table from `genelink kb build`.")]
Model = Annotated[
    Path | None, Option(metavar="FOLDER", help="A model from `genelink train --corpus`.")
]
Names = Annotated[
    Path | None, Option(metavar="FILE", help="Gene names of your own to add or to block.")
]
KeepSpans = Annotated[
    bool, Option("--keep-spans", help="Link the input's own mentions instead of finding any.")
]
Workers = Annotated[
    int, Option(min=1, metavar="N", help="Processes to use. The answers don't depend on it.")
]


def choose(option: str, value: str, choices: Collection[str]) -> str:
    if value.lower() not in choices:
        raise UsageError(f"Unknown {option} {value!r}. Choose one of: {', '.join(choices)}.")
    return value.lower()


def check_spares_inputs(option: str, output: Path | None, inputs: Iterable[Path | None]) -> None:
    if not output or is_stream(output) or not output.exists():
        return
    if any(path and path.exists() and output.samefile(path) for path in inputs):
        raise UsageError(f"{option} would replace the input {output}. Name another file.")
