"""A folder of upstream files."""

from __future__ import annotations

import json
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from genelink.errors import InputError
from genelink.kb import readers
from genelink.kb.species import MODEL_SPECIES, species_of
from genelink.manifest import Source, checksum

# NCBI's file for one species also has a few genes of its subspecies and strains.
_MAX_TAXA_IN_SPECIES_FILE = 50
_MIN_SHARE_OF_SPECIES_FILE = 0.2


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
        """The model species, and any species that has a gene_info file of its own."""
        taxa = set(MODEL_SPECIES)
        for path in self.gene_info:
            genes: Counter[int] = Counter()
            for gene in readers.gene_info(path):
                genes[gene.taxon] += 1
                if len(genes) > _MAX_TAXA_IN_SPECIES_FILE:
                    break
            else:
                least = _MIN_SHARE_OF_SPECIES_FILE * genes.total()
                taxa.update(species_of(taxon) for taxon, count in genes.items() if count >= least)
        return taxa

    def credits(self) -> list[Source]:
        """The upstreams that sources.json names, then the files used, with their checksums."""
        listing = self._folder / "sources.json"
        try:
            entries = json.loads(listing.read_bytes()) if listing.exists() else []
            upstreams = [
                Source(entry["name"], entry["date"], entry["licence"]) for entry in entries
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{listing} must be a JSON list of objects with name, date and licence."
            ) from error
        return upstreams + [
            Source(path.name, "" if upstreams else _modified(path), "", checksum(path))
            for path in sorted(self._used)
        ]


def _modified(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC).date().isoformat()
