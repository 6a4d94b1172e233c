"""`genelink kb`"""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from genelink.cli.messages import counted, tell
from genelink.errors import InputError, UsageError
from genelink.formats.output import open_output
from genelink.formats.source import read_lines
from genelink.loading import open_table, species_names

if TYPE_CHECKING:
    from genelink.kb.store import GeneTable

_HELP = """Work with gene tables.

\b
Examples:
  genelink kb info
  genelink kb download --species human,frog -o sources/
  genelink kb build sources/ -o my-genes
"""
app = Typer(help=_HELP, no_args_is_help=True, rich_markup_mode=None)


@app.command()
def download(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Where to keep the files.")
    ] = Path("genelink-sources"),
    species: Annotated[
        list[str] | None,
        Option(
            metavar="LIST",
            help="Names or NCBI Taxonomy IDs, as in human,frog,9615. By default, those of the "
            "shipped table.",
        ),
    ] = None,
    mirror: Annotated[
        str | None,
        Option(
            metavar="URL",
            envvar="GENELINK_MIRROR",
            help="A server that has each file under URL/HOST/PATH, instead of the publishers.",
        ),
    ] = None,
) -> None:
    """Fetch the current files of NCBI, GO, HGNC and Cellosaurus. Run it again to resume."""
    from genelink.kb.download import Downloader
    from genelink.kb.species import MODEL_SPECIES

    taxa = _taxa(species) if species else frozenset(MODEL_SPECIES)
    Downloader(output, mirror, tell).download(taxa)
    tell(f"The files are in {output}. Compile them with: genelink kb build {output} -o FOLDER")


@app.command()
def build(
    sources: Annotated[
        Path, Argument(metavar="SOURCES", help="A folder of files in the upstream layouts.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="The table to write, for --kb.")
    ],
    species: Annotated[
        list[str] | None,
        Option(metavar="LIST", help="Take only these species from gene_info, as in human,8364."),
    ] = None,
    kb: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="The table to update. By default, the shipped one."),
    ] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Use the sources alone, and update no table.")
    ] = False,
    exclude_pmids: Annotated[
        Path | None,
        Option(metavar="FILE", help="PMIDs, one a line, to leave out of gene2pubmed."),
    ] = None,
) -> None:
    """Update the gene table with NCBI's files and their kin, and write it to a new folder."""
    from genelink.kb.build import build_table

    if kb and from_scratch:
        raise UsageError("--from-scratch updates no table. Leave out either it or --kb.")
    excluded = _read_pmids(exclude_pmids) if exclude_pmids else frozenset()
    taxa = _taxa(species) if species else None
    base = None if from_scratch else open_table(kb)
    build_table(sources, output, taxa=taxa, exclude_pmids=excluded, base=base)
    table = open_table(output)
    tell(
        f"Wrote {counted(len(table), 'gene')} of {len(table.table_taxa)} species to {output}. "
        f"Use them with --kb {output}."
    )


@app.command()
def info(
    folder: Annotated[
        Path | None, Argument(metavar="[FOLDER]", help="A gene table. By default, the shipped one.")
    ] = None,
    kb: Annotated[Path | None, Option(metavar="FOLDER", help="The same as FOLDER.")] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print JSON, with each file's checksum.")
    ] = False,
) -> None:
    """Show a gene table's species, sources and dates."""
    from genelink.cli import views

    facts = _describe(open_table(folder or kb))
    with open_output() as stream:
        if as_json:
            stream.write(json.dumps(facts, indent=1) + "\n")
            return
        console = views.open_console(stream)
        console.print(
            f"Gene table {facts['fingerprint']}, format version {facts['format_version']}: "
            f"{counted(facts['genes'], 'gene')}, {counted(facts['retired_ids'], 'retired ID')}\n"
        )
        species = [[s["name"], str(s["taxon"]), f"{s['genes']:,}"] for s in facts["species"]]
        views.show_table(console, ["Species", "Taxon", "Genes"], species)
        sources = [[s["name"], s["date"], s["licence"]] for s in facts["sources"] if s["date"]]
        views.show_table(console, ["Source", "Date", "Licence"], sources)


def _describe(table: GeneTable) -> dict[str, Any]:
    return {
        "fingerprint": table.fingerprint,
        "format_version": table.manifest.format_version,
        "genes": len(table),
        "retired_ids": len(table.history),
        "species": [
            {"taxon": taxon, "name": table.taxon_name(taxon), "genes": count}
            for taxon, count in Counter(table.taxa.tolist()).most_common()
        ],
        "sources": [asdict(source) for source in table.manifest.sources],
    }


def _taxa(species: list[str]) -> frozenset[int]:
    """A new table may hold species that the shipped one lacks."""
    table = open_table()
    taxa = set()
    for name in species_names(species):
        if not (taxon := table.find_taxon(name)):
            raise UsageError(f"Unknown species {name!r}. Give its NCBI Taxonomy ID.")
        taxa.add(taxon)
    return frozenset(taxa)


def _read_pmids(path: Path) -> frozenset[int]:
    pmids = set()
    for line in read_lines(path):
        if not line.content.strip().isdecimal():
            raise InputError(f"{path}, line {line.number}: expected one PMID, in digits.")
        pmids.add(int(line.content))
    return frozenset(pmids)
