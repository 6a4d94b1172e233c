"""`genelink annotate`"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Argument, Option

import genelink
from genelink.cli import options
from genelink.cli.inputs import Inputs
from genelink.cli.messages import counted
from genelink.cli.progress import with_progress
from genelink.cli.workers import pipe
from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.formats import READERS, RENDERERS
from genelink.formats.detect import EXTENSIONS
from genelink.formats.output import STDOUT, is_stream, open_output

_OUTPUT_FORMATS = (*RENDERERS, "table")


def annotate(
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="INPUT",
            help="Plain text, JSON Lines or PubTator files. None, or -, is standard input.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        Option("--text", metavar="TEXT", help="A text to annotate. May be repeated."),
    ] = None,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            show_default=False,
            help="Where to write, such as out.jsonl or out.pubtator. By default, standard output.",
        ),
    ] = STDOUT,
    from_format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="|".join(READERS),
            help="The input's format. By default it is recognized.",
        ),
    ] = None,
    to_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="|".join(_OUTPUT_FORMATS),
            help="The output's format. By default it follows the extension of -o; "
            "a terminal gets a table, and a pipe gets JSON Lines.",
        ),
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
    to_format = _output_format(output, to_format)
    from_format = from_format and options.choose("--from format", from_format, READERS)
    inputs = Inputs(text or [], paths or [], from_format)
    settings: dict[str, Any] = {
        "species": species or None,
        "threshold": threshold,
        "guideline": guideline or "ncbi",
        "recognizer": recognizer,
        "linker": linker,
        "bundle": bundle,
    }
    pipeline = genelink.load(**settings)
    with open_output(output) as stream:
        if inputs.include(os.fstat(stream.fileno())):
            raise UsageError("The output is redirected into an input. Use -o to replace a file.")
        to_format = to_format or ("table" if stream.isatty() else "jsonl")
        write = _writer(to_format, stream, pipeline.provenance, bundle)
        with closing(pipe(pipeline, settings, inputs, workers)) as documents:
            # Results that scroll by on a terminal show their own progress.
            shown = (
                documents
                if stream.isatty()
                else with_progress(documents, inputs.total_bytes, lambda: inputs.bytes_read)
            )
            with closing(shown):
                for document in shown:
                    write(document)
        _check_nothing_is_lost(inputs, output)
    inputs.skipped.exit_if_any()


def _output_format(output: Path, chosen: str | None) -> str | None:
    """None leaves it to whether the stream is a terminal."""
    if chosen:
        return options.choose("--to format", chosen, _OUTPUT_FORMATS)
    if (by_extension := EXTENSIONS.get(output.suffix.lower())) or is_stream(output):
        return by_extension
    raise UsageError(
        f"The name {output} doesn't say which format to write. "
        "End it in .jsonl or .pubtator, or add --to."
    )


def _writer(
    format: str, stream: TextIO, provenance: dict[str, Any], bundle: Path | None
) -> Callable[[Document], object]:
    if format in RENDERERS:
        return lambda document: stream.write(RENDERERS[format](document, provenance))
    from genelink.cli import views

    console, table = views.open_console(stream), options.open_gene_table(bundle)
    return lambda document: views.show_document(console, document, table.taxon_name)


def _check_nothing_is_lost(inputs: Inputs, output: Path) -> None:
    """Raising here leaves an older output file as it was."""
    if not inputs.skipped.count:
        return
    if not inputs.count:
        raise InputError("No record could be read, so nothing was written.")
    if not is_stream(output) and output.exists() and inputs.include(output.stat()):
        raise InputError(
            f"{output} is an input too, and was left as it is: replacing it would lose "
            f"{counted(inputs.skipped.count, 'skipped record')}. Write to another file."
        )
