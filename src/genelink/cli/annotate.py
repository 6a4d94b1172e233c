"""`genelink annotate`"""

from __future__ import annotations

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import genelink
from genelink import loading
from genelink.batch.workers import pipe
from genelink.cli import options
from genelink.cli.inputs import Inputs, Reading
from genelink.cli.messages import counted, tell
from genelink.cli.outputs import OUTPUT_CHOICES, Output, is_batch_output
from genelink.cli.progress import with_progress
from genelink.errors import UsageError
from genelink.formats import INPUT_FORMATS, GeneFacts


def annotate(
    paths: Annotated[
        list[str] | None,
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
        str,
        Option(
            "--output",
            "-o",
            metavar="FILE|FOLDER/",
            show_default=False,
            help="Where to write, such as out.jsonl, out.pubtator or out.genes.csv. "
            "A folder gets a shard for each input file, in a run that can be resumed. "
            "By default, standard output.",
        ),
    ] = "-",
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
    keep_spans: options.KeepSpans = False,
    kb: options.Kb = None,
    model: options.Model = None,
    names: options.Names = None,
    species: options.Species = None,
    threshold: options.Threshold = None,
    guideline: options.Guideline = None,
    recognizer: options.Recognizer = "neural",
    linker: options.Linker = "learned",
    bundle: options.Bundle = None,
    workers: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Processes to use: by default one, or one a core with -o FOLDER/. "
            "The answers don't depend on it.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Make the shards of -o FOLDER/ on this Dask cluster."),
    ] = None,
    missing: Annotated[
        str | None,
        Option(
            metavar="stop|keep|delete",
            help="What to do if -o FOLDER/ holds shards whose inputs are gone. By default, stop.",
        ),
    ] = None,
) -> None:
    """Find the genes in texts and link them to NCBI Gene IDs.

    \b
    Examples:
      genelink annotate --text "TP53 is mutated."
      genelink annotate export.nbib -o out.genes.csv --species human
      genelink annotate paper.xml -o report.html
      genelink annotate baseline/ -o shards/ --to parquet
    """
    from_format = from_format and options.choose("--from format", from_format, INPUT_FORMATS)
    reading = Reading(from_format, encoding, tuple(text_columns or ()), id_column)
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
    wanted = {"xrefs": xrefs, "orthologs": orthologs}
    if is_batch_output(output, to_format):
        from genelink.cli.batch import run_batch

        if text or pmids or pmcids or not paths or "-" in paths:
            raise UsageError(
                f"{output} is a folder, which gets a shard for each input file. "
                "Give only files or folders as input, or name a file with -o."
            )
        run_batch(
            paths,
            output,
            to_format,
            reading,
            settings,
            facts=wanted,
            strict=strict,
            workers=workers,
            scheduler=scheduler,
            missing=missing,
        )
        return
    if scheduler or missing or any("://" in path for path in paths or ()):
        raise UsageError("--scheduler, --missing and URLs are for batch runs. Add -o FOLDER/.")
    facts = GeneFacts(
        partial(loading.open_table, kb, bundle),
        xrefs=xrefs,
        orthologs=orthologs,
        annotator_at=partial(genelink.load, **settings),
    )
    id_lists = [Path(ids[1:]) for ids in (*(pmids or ()), *(pmcids or ())) if ids.startswith("@")]
    options.check_spares_inputs("-o", Path(output), [names, *id_lists])
    destination = Output(Path(output), to_format, facts)
    files = [Path(path) for path in paths or ()]
    inputs = Inputs(text or [], files, reading, pmids or [], pmcids or [], strict, keep_spans)
    pipeline, mentions = genelink.load(**settings), 0
    with (
        destination.open(inputs, pipeline.provenance) as write,
        closing(pipe(pipeline, settings, inputs, workers or 1)) as documents,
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
                mentions += len(document.mentions)
    if keep_spans and not mentions:
        tell("The input has no gene labels for --keep-spans to link. Leave it out to find genes.")
    inputs.skipped.exit_if_any(f"Annotated {counted(inputs.count - inputs.deletions, 'document')}")
