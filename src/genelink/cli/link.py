"""`genelink link`"""

from __future__ import annotations

import os
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genelink import formats
from genelink.cli import options
from genelink.cli.inputs import Reading
from genelink.cli.link_report import FORMATS, Report
from genelink.cli.messages import SkippedRecords, counted, tell
from genelink.errors import InputError, UsageError
from genelink.formats.output import STDOUT, is_stream, open_output
from genelink.formats.source import open_input, plain_name
from genelink.loading import Loader

if TYPE_CHECKING:
    from genelink.names.matching import NameMatch

_STDIN = Path("-")
_LIST_ENDINGS = (".txt", ".csv", ".tsv", ".tab", ".xlsx", ".xls", ".parquet", ".list")
_USUAL_COLUMNS = (
    "gene symbol,symbol,hgnc symbol,mgi symbol,approved symbol,official symbol,gene symbols,"
    "symbols,gene,genes,gene name,gene names,external gene name,gene list,name,names,"
    "protein,proteins,"
    "gene id,gene ids,entrez id,entrez gene id,entrez,ncbi gene id,ensembl gene id,ensembl id"
).split(",")


def link(
    arguments: Annotated[
        list[str] | None,
        Argument(
            metavar="NAME... | FILE",
            help="Gene or protein names, or a list or table of them. - is standard input.",
        ),
    ] = None,
    file: Annotated[
        Path | None, Option("--file", metavar="FILE", help="A list or table, whatever its name.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The table's column, by name or number from 1.")
    ] = None,
    encoding: Annotated[
        str | None,
        Option(metavar="NAME", help="The file's encoding, if not UTF-8, UTF-16 or Windows-1252."),
    ] = None,
    context: Annotated[
        str,
        Option(
            metavar="TEXT", help="Text about the names, which helps to choose gene and species."
        ),
    ] = "",
    species: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="The names' species, as in mouse. By default it is inferred."),
    ] = None,
    top: Annotated[
        int, Option(min=1, metavar="N", help="The most candidates to give for a name.")
    ] = 10,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            show_default=False,
            help="Where to write: a .csv, .tsv or .jsonl file. By default, standard output.",
        ),
    ] = STDOUT,
    to_format: Annotated[
        str | None,
        Option(
            "--to",
            metavar="|".join(FORMATS),
            help="By default it follows the extension of -o; a terminal gets a table, and a pipe "
            "gets JSON Lines.",
        ),
    ] = None,
    linker: options.Linker = "learned",
    bundle: options.Bundle = None,
    kb: options.Kb = None,
    model: options.Model = None,
    names: options.Names = None,
) -> None:
    """Report each name as matched, ambiguous or unknown. Typed names get ranked candidates too.

    \b
    Examples:
      genelink link p53 --context "in mice"
      genelink link genes.csv --column Symbol --species human -o matched.csv
    """
    typed, file = _names_or_file(arguments or [], file)
    if column and not file:
        raise UsageError("--column needs a table. Name its file.")
    to_format = _output_format(output, to_format)
    options.check_spares_inputs("-o", output, [file, names])
    skipped = SkippedRecords()
    cells = _read(file, column, encoding, skipped) if file else list(enumerate(typed, 1))
    listed = [name for _, name in cells]

    loader = Loader(bundle, kb=kb, model=model, names=names)
    pipeline = loader.pipeline(species=species or None, linker=linker)
    if species:
        matches = loader.matcher(species, linker).match(listed, context)
    elif file:
        taxon = loader.infer_species(listed, context)
        tell(f"Took the list as {loader.table.taxon_name(taxon)}. --species chooses another.")
        pipeline = loader.pipeline(species=taxon, linker=linker)
        matches = loader.matcher(taxon, linker).match(listed, context)
    else:  # typed names may each be of another species
        taxa = [loader.infer_species([name], context) for name in listed]
        matches = [
            loader.matcher(taxon, linker).match([name], context)[0]
            for name, taxon in zip(listed, taxa, strict=True)
        ]
    report = Report(
        [row for row, _ in cells], matches, top, pipeline.provenance, loader.table.taxon_name
    )
    if not file:
        report.ranked = [
            [] if match.basis == "date" else pipeline.link(match.name, context)[:top]
            for match in matches
        ]
    with open_output(output) as stream:
        report.write(stream, to_format or ("table" if stream.isatty() else "jsonl"))
    if file:
        tell(_summary(matches))
    skipped.exit_if_any(f"Read {counted(len(matches), 'name')}")


def _names_or_file(arguments: list[str], file: Path | None) -> tuple[list[str], Path | None]:
    files = [Path(argument) for argument in arguments if _is_file(argument)]
    if (file or files) and len(arguments) + bool(file) > 1:
        raise UsageError("Give either names or one file of names.")
    if not (arguments or file) and sys.stdin.isatty():
        raise UsageError("Nothing to link. Give names or a file, or pipe a list in.")
    return (arguments, None) if arguments and not files else ([], [*files, file or _STDIN][0])


def _is_file(argument: str) -> bool:
    """A file that happens to be named like a gene, with no extension or folder, is not meant."""
    if argument == "-" or (argument and plain_name(argument).suffix.lower() in _LIST_ENDINGS):
        return True
    return any(mark in argument for mark in "./") and os.path.exists(argument)  # noqa: PTH110


def _output_format(output: Path, chosen: str | None) -> str | None:
    """None leaves it to whether the stream is a terminal."""
    if chosen:
        return options.choose("--to format", chosen, FORMATS)
    if (ending := output.suffix.lower()[1:]) in FORMATS:
        return ending
    if is_stream(output):
        return None
    raise UsageError(
        f"The name {output} doesn't say which format to write. "
        "End it in .csv, .tsv or .jsonl, or add --to."
    )


def _read(
    file: Path, column: str | None, encoding: str | None, skipped: SkippedRecords
) -> list[tuple[int, str]]:
    with nullcontext(sys.stdin.buffer) if file == _STDIN else open_input(file) as stream:
        source = Reading(encoding=encoding).source(stream, file, skipped.report)
        cells: list[tuple[int, str]] = list(formats.column_cells(source, column, _USUAL_COLUMNS))
    if not cells:
        raise InputError(f"{source.name} holds no names.")
    return cells


def _summary(matches: list[NameMatch]) -> str:
    statuses = Counter(match.status for match in matches)
    parts = (f"{statuses[status]:,} {status}" for status in ("matched", "ambiguous", "unknown"))
    summary = f"{counted(len(matches), 'name')}: {', '.join(parts)}."
    if dates := sum(match.basis == "date" for match in matches):
        summary += f" A spreadsheet seems to have turned {counted(dates, 'symbol')} into a date."
    return summary
