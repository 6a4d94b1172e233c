"""Build the genes' TF-IDF profiles."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

from genelink.kb.store import GeneTable
from genelink.train.profiles.counts import ProfileSource, count_sources
from genelink.train.profiles.store import write_profiles

__all__ = ["ProfileSource", "train_profiles"]


def train_profiles(
    data: Path,
    table: GeneTable,
    sources: Path,
    out: Path,
    *,
    texts: Sequence[Path] = (),
    use: Collection[ProfileSource] = tuple(ProfileSource),
) -> None:
    """Write the profiles to `out`.

    Args:
        sources: The folder that holds NCBI's gene2pubmed.
        texts: Files to read besides the unlabelled text in `data`, such as all of MEDLINE.
            A document's ID is taken as its PMID.
        use: What the profiles are made of.
    """
    write_profiles(count_sources(data, table, sources, texts), out, use)
