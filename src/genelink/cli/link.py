"""`genelink link`"""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import genelink
from genelink.cli import options
from genelink.formats.output import open_output

_FORMATS = ("jsonl", "table")


def link(
    names: Annotated[list[str], Argument(metavar="NAME", help="Gene or protein names.")],
    context: Annotated[
        str,
        Option(
            metavar="TEXT", help="Text about the names, which helps to choose gene and species."
        ),
    ] = "",
    species: options.Species = None,
    top: Annotated[
        int, Option(min=1, metavar="N", help="The most candidates to give for a name.")
    ] = 10,
    to_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="|".join(_FORMATS),
            help="By default a terminal gets a table, and a pipe gets JSON Lines.",
        ),
    ] = None,
    linker: options.Linker = "learned",
    bundle: options.Bundle = None,
) -> None:
    """Rank the genes that bare names may mean, with the evidence."""
    to_format = to_format and options.choose("--to format", to_format, _FORMATS)
    pipeline = genelink.load(species=species or None, linker=linker, bundle=bundle)
    answers = ((name, pipeline.link(name, context)[:top]) for name in names)
    with open_output() as stream:
        if to_format == "table" or (not to_format and stream.isatty()):
            from genelink.cli import views

            console, table = views.open_console(stream), options.open_gene_table(bundle)
            for name, candidates in answers:
                views.show_candidates(console, name, candidates, table.taxon_name)
        else:
            for name, candidates in answers:
                record = {"name": name, "candidates": [asdict(found) for found in candidates]}
                stream.write(json.dumps({**record, "provenance": pipeline.provenance}) + "\n")
