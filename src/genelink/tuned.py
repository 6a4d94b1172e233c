"""The folder that `genelink train --corpus` writes: a network, and the corpus's names."""

from __future__ import annotations

import json
from pathlib import Path

from genelink.errors import BundleError
from genelink.manifest import MANIFEST, fingerprint, read_manifest

PART, FORMAT_VERSION = "model", 1
NETWORK, USAGE, NAMES = "neural", "usage.marisa", "names.json"


class TunedModel:
    def __init__(self, folder: Path) -> None:
        if not (folder / MANIFEST).is_file():
            raise BundleError(
                f"{folder} is no model. Name a folder that `genelink train --corpus` wrote."
            )
        self.manifest = read_manifest(folder, PART, FORMAT_VERSION)
        self.fingerprint = fingerprint(folder)
        self.network = folder / NETWORK
        self.usages = [folder / USAGE] if USAGE in self.manifest.files else []
        """There are none if the corpus had no gene IDs."""
        self.names: dict[str, int] = json.loads((folder / NAMES).read_bytes())
        """The corpus's settled names that the gene table lacked, with their gene IDs."""
