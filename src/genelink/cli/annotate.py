"""`genelink annotate`"""

from __future__ import annotations

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import genelink
from genelink.cli import options
from genelink.cli.inputs import Inputs, Reading
from genelink.cli.messages import counted
from genelink.cli.outputs import OUTPUT_CHOICES, Output
from genelink.cli.progress import with_progress
from genelink.cli.workers import pipe
from genelink.formats import INPUT_FORMATS, GeneFacts
from genelink.formats.output import STDOUT


def annotate(
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="INPUT",
            help="Files or folders, compressed or not. None, or -, is standard input.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        Option("--text", metavar="TEXT", help="A text to annotate. May be repeated."),
    ] = None,
    pmids: Annotated[
        list[str] | None,
        Option(
            "--pmid",
            metavar="LIST",
            help="Fetch these abstracts from PubMed, as in 123,456. @FILE reads a list of them.",
        ),
    ] = None,
    pmcids: Annotated[
        list[str] | None,
        Option("--pmcid", metavar="LIST", help="Fetch these full papers from PubMed Central."),
    ] = None,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            show_default=False,
            help="Where to write, such as out.jsonl, out.pubtator or out.genes.csv. "
            "By default, standard output.",
        ),
    ] = STDOUT,
    from_format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="FORMAT",
            help=f"The input's format: {', '.join(INPUT_FORMATS)}. By default it is recognized.",
        ),
    ] = None,
    to_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help=f"The output's format: {', '.join(OUTPUT_CHOICES)}. By default it follows the "
            "extension of -o; a terminal gets a table, and a pipe gets JSON Lines.",
        ),
    ] = None,
    text_columns: Annotated[
        list[str] | None,
        Option(
            "--text-column",
            metavar="NAME",
            help="A table's column, or a JSON record's field, to annotate. May be repeated.",
        ),
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="NAME", help="The column or field that holds each row's ID.")
    ] = None,
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The input's encoding, if not UTF-8, UTF-16 or Windows-1252."),
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Stop at the first bad record, instead of skipping it.")
    ] = False,
    xrefs: Annotated[
        bool, Option("--xrefs", help="Add each gene's HGNC, UniProt and Ensembl IDs.")
    ] = False,
    orthologs: Annotated[
        bool, Option("--orthologs", help="Add each gene's human ortholog.")
    ] = False,
    keep_spans: Annotated[
        bool, Option("--keep-spans", help="Link the input's own mentions instead of finding any.")
    ] = False,
    kb: Annotated[
        Path | None, Option(metavar="FOLDER", help="A gene table from `genelink kb build`.")
    ] = None,
    model: Annotated[
        Path | None, Option(metavar="FOLDER", help="Models from `genelink train`.")
    ] = None,
    names: Annotated[
        Path | None, Option(metavar="FILE", help="Gene names of your own to add or to block.")
    ] = None,
    species: options.Species = None,
    threshold: options.Threshold = None,
    guideline: options.Guideline = None,
    recognizer: options.Recognizer = "neural",
    linker: options.Linker = "learned",
    bundle: options.Bundle = None,
    workers: options.Workers = 1,
) -> None:
    """Find the genes in texts and link them to NCBI Gene IDs."""
    from_format = from_format and options.choose("--from format", from_format, INPUT_FORMATS)
    reading = Reading(from_format, encoding, tuple(text_columns or ()), id_column)
    facts = GeneFacts(
        partial(options.open_gene_table, kb or bundle), xrefs=xrefs, orthologs=orthologs
    )
    destination = Output(output, to_format, facts)
    inputs = Inputs(text or [], paths or [], reading, pmids or [], pmcids or [], strict)
    settings: dict[str, Any] = {
        "species": species or None,
        "threshold": threshold,
        "guideline": guideline or "ncbi",
        "recognizer": recognizer,
        "linker": linker,
        "bundle": bundle,
    }
    own_data = {"keep_spans": keep_spans, "kb": kb, "model": model, "names": names}
    settings |= {name: value for name, value in own_data.items() if value}
    pipeline = genelink.load(**settings)
    with (
        destination.open(inputs, pipeline.provenance) as write,
        closing(pipe(pipeline, settings, inputs, workers)) as documents,
    ):
        # Results that scroll by on a terminal show their own progress.
        shown = (
            documents
            if destination.on_terminal
            else with_progress(documents, inputs.total_bytes, lambda: inputs.bytes_read)
        )
        with closing(shown):
            for document in shown:
                write(document)
    inputs.skipped.exit_if_any(f"Annotated {counted(inputs.count - inputs.deletions, 'document')}")
