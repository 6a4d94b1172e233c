"""The `genelink` command. Commands import what is heavy when they run, so that it starts fast."""

from __future__ import annotations

import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from genelink.cli import annotate, evaluate, kb, link, serve, train
from genelink.cli.messages import FAILED, WRONG_USAGE, tell
from genelink.errors import GenelinkError, UsageError
from genelink.manifest import bundle_version
from genelink.memory import tune_process

app = typer.Typer(
    name="genelink",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(annotate.annotate)
app.command()(link.link)
app.command()(evaluate.evaluate)
app.command()(serve.serve)
app.command()(train.train)
app.command()(train.reproduce)
app.add_typer(kb.app, name="kb")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"genelink {version('genelink')} (bundle {bundle_version()})")
        raise typer.Exit


@app.callback()
def _genelink(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_show_version,
            is_eager=True,
            help="Show the versions of genelink and of its bundle.",
        ),
    ] = False,
) -> None:
    """Find gene and protein names in biomedical text and link them to NCBI Gene IDs.

    Exit status: 0 done; 1 failed; 2 wrong usage; 3 done, but some records were skipped.

    \b
    Examples:
      genelink annotate --text "TP53 is mutated."
      genelink annotate export.nbib -o out.genes.csv
      genelink link p53 --context "in mice"
      genelink serve
    """


def main() -> None:
    # A daemon may start with these closed.
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115
    # Leaving by an exception removes the unfinished output, which the default handler would not.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    tune_process()
    try:
        app(prog_name="genelink")
    except GenelinkError as error:
        tell(str(error))
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else FAILED)
    except OSError as error:
        tell(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(FAILED)
    except MemoryError:
        tell("Out of memory. Use fewer workers, or split the longest documents.")
        sys.exit(FAILED)
