"""`genelink kb`"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from genelink.cli import options
from genelink.cli.messages import tell
from genelink.errors import InputError, UsageError
from genelink.formats.source import read_lines

app = Typer(help="Work with gene tables.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def build(
    sources: Annotated[
        Path, Argument(metavar="SOURCES", help="A folder of files in the upstream layouts.")
    ],
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="The table's folder. Name it BUNDLE/genes to use it with --bundle BUNDLE.",
        ),
    ],
    species: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Keep only these species, as in human,8364."),
    ] = None,
    exclude_pmids: Annotated[
        Path | None,
        Option(metavar="FILE", help="PMIDs, one a line, to leave out of the publication data."),
    ] = None,
) -> None:
    """Compile a gene table from NCBI's files and their kin."""
    from genelink.kb.build import build_table

    excluded = _read_pmids(exclude_pmids) if exclude_pmids else frozenset()
    build_table(sources, output, taxa=_taxa(species) if species else None, exclude_pmids=excluded)
    tell(f"Wrote the gene table to {output}.")


def _taxa(species: list[str]) -> frozenset[int]:
    """A new table may hold species that the shipped one lacks, so any taxonomy ID is taken."""
    names = {name.strip() for entry in species for name in entry.split(",")} - {""}
    taxa = frozenset(int(name) for name in names if name.isdecimal())
    if words := sorted(name for name in names if not name.isdecimal()):
        taxa |= options.open_gene_table(None).resolve_species(words)
    if not taxa:
        raise UsageError("--species names no species. Name one, or leave the option out.")
    return taxa


def _read_pmids(path: Path) -> frozenset[int]:
    pmids = set()
    for line in read_lines(path):
        if not line.content.strip().isdecimal():
            raise InputError(f"{path}, line {line.number}: expected one PMID, in digits.")
        pmids.add(int(line.content))
    return frozenset(pmids)
