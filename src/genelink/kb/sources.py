"""A folder of upstream files."""

from __future__ import annotations

import json
import re
from collections import Counter
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from genelink.errors import InputError
from genelink.kb import readers
from genelink.kb.species import MODEL_SPECIES, species_of
from genelink.manifest import Source, checksum

# NCBI's file for one species also has a few genes of its subspecies and strains.
_MAX_TAXA_IN_SPECIES_FILE = 50
_MIN_SHARE_OF_SPECIES_FILE = 0.2
_SPECIES_FILE = re.compile(r"[A-Z][a-z]+_[a-z]{3,}(?=\.gene_info)")
LISTING = "sources.json"


class Upstream(NamedTuple):
    """An entry of sources.json."""

    name: str
    date: str
    licence: str
    version: str = ""
    """The server's Last-Modified header, for a file that was downloaded."""
    taxa: tuple[int, ...] = ()
    """The species that a gene_info file was downloaded for."""


def read_listing(folder: Path) -> list[Upstream]:
    listing = folder / LISTING
    try:
        return [
            Upstream(
                entry["name"],
                entry["date"],
                entry["licence"],
                entry.get("version", ""),
                tuple(map(int, entry.get("taxa", ()))),
            )
            for entry in (json.loads(listing.read_bytes()) if listing.exists() else [])
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{listing} must be a JSON list of objects with name, date and licence."
        ) from error


class SourceFolder:
    """Finds the files by their upstream names, and remembers which were used."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give the folder that holds gene_info.")
        self._folder = folder
        self._used: set[Path] = set()
        self.gene_info = self.all("*gene_info") + self.all("*gene_info.tsv")
        if not self.gene_info:
            raise InputError(
                f"{folder} holds no gene_info file. Download one from NCBI Gene, such as "
                "Homo_sapiens.gene_info.gz, and keep its name."
            )

    def all(self, pattern: str) -> list[Path]:
        """The matching files by name; a gzipped one only if it isn't there unpacked too."""
        packed = [p for p in self._folder.glob(f"{pattern}.gz") if not p.with_suffix("").exists()]
        paths = [*self._folder.glob(pattern), *packed]
        paths = sorted(path for path in paths if path.is_file() and not path.name.startswith("."))
        self._used.update(paths)
        return paths

    def one(self, name: str) -> Path | None:
        return next(iter(self.all(name)), None)

    def default_taxa(self) -> set[int]:
        """The model species, those that were downloaded, and any with a gene_info of its own."""
        downloaded = (taxon for entry in read_listing(self._folder) for taxon in entry.taxa)
        return {*MODEL_SPECIES, *downloaded, *self._own_files}

    def species_names(self) -> dict[int, str]:
        """The scientific names that the names of gene_info files give."""
        files = Counter(self._own_files.values())
        return {
            taxon: found[0].replace("_", " ")
            for taxon, path in self._own_files.items()
            if files[path] == 1 and (found := _SPECIES_FILE.match(path.name))
        }

    @cached_property
    def _own_files(self) -> dict[int, Path]:
        files: dict[int, Path] = {}
        for path in self.gene_info:
            genes: Counter[int] = Counter()
            for gene in readers.gene_info(path):
                genes[gene.taxon] += 1
                if len(genes) > _MAX_TAXA_IN_SPECIES_FILE:
                    break
            else:
                least = _MIN_SHARE_OF_SPECIES_FILE * genes.total()
                files |= {species_of(t): path for t, count in genes.items() if count >= least}
        return files

    def credits(self) -> list[Source]:
        """The upstreams that sources.json names, then the files used, with their checksums."""
        upstreams = [Source(e.name, e.date, e.licence) for e in read_listing(self._folder)]
        return upstreams + [
            Source(path.name, "" if upstreams else _modified(path), "", checksum(path))
            for path in sorted(self._used)
        ]


def _modified(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()
