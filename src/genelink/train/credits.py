"""The corpora's credits, as the manifests give them."""

from __future__ import annotations

import hashlib
from pathlib import Path

from genelink.errors import InputError
from genelink.manifest import Source, checksum

_NCBI = "public domain (NCBI)"
_TASK = "released for research by the BioCreative organizers; not shipped"
_PUBLISHERS = "publishers' copyright; not shipped"
_CORPORA = {
    "gnormplus": ("train/gnormplus.pubtator", "GNormPlus corpus (Wei, Kao, Lu)", "2015", _NCBI),
    "nlm-gene": ("train/nlm-gene.pubtator", "NLM-Gene (Islamaj et al.)", "2021", _NCBI),
    "biored": ("train/biored.pubtator", "BioRED (Luo et al.)", "2022", _NCBI),
    "bc6pm": ("train/bc6pm.pubtator", "BioCreative VI Precision Medicine", "2017", _TASK),
    "drugprot": ("train/drugprot.pubtator", "DrugProt (BioCreative VII)", "2021", _TASK),
    "bioid": ("train/bioid-captions.tar.xz", "BioCreative VI Bio-ID", "2017", _TASK),
    "jnlpba": ("train/jnlpba-standoff.tar.xz", "JNLPBA", "2004", "CC BY 3.0"),
    "bc2gm": ("train/bc2gm/*", "BioCreative II GM (Tanabe, Smith, Wilbur)", "2006", _NCBI),
    "genetag": ("train/genetag/*/*", "GENETAG, BioCreative I task 1A", "2003", _NCBI),
    "machine": ("text/pubtator-machine-labels.*", "PubTator's machine-made labels", "", _NCBI),
    "text": ("text/*.jsonl.xz", "Unlabelled abstracts and paragraphs", "", _PUBLISHERS),
}  # fmt: skip


def require(data: Path, *corpora: str) -> None:
    for corpus in corpora:
        pattern, name, *_ = _CORPORA[corpus]
        if not any(data.glob(pattern)):
            raise InputError(f"{data} lacks {pattern} ({name}). docs/training.md has the layout.")


def sources(data: Path, *corpora: str) -> list[Source]:
    """A corpus of several files has the checksum of their checksums."""
    credited = []
    for corpus in corpora:
        pattern, name, date, licence = _CORPORA[corpus]
        sums = [checksum(path) for path in sorted(data.glob(pattern))]
        total = sums[0] if len(sums) == 1 else hashlib.sha256("".join(sums).encode()).hexdigest()
        credited.append(Source(name, date, licence, total))
    return credited
