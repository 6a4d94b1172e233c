"""Training of the 2005 ensemble."""

from __future__ import annotations

from pathlib import Path

from genelink.manifest import Source, checksum
from genelink.recognize.ensemble import storage
from genelink.train.ensemble.corpus import GENETAG_FILES, read_genetag, training_folders
from genelink.train.ensemble.lexicons import closed_dictionary, train_refiner
from genelink.train.ensemble.voters import VoterTrainer


def train_ensemble(data: Path, out: Path, seed: int) -> None:
    """Trains the paper's closed-3 run on GENETAG's training and dry-run sentences, into `out`."""
    folders = training_folders(data)
    sentences = read_genetag(*folders)
    sources = [
        Source(
            f"GENETAG, BioCreative I task 1A (NCBI): {folder.name}/{name}",
            "2003",
            "Public domain",
            checksum(folder / name),
        )
        for folder in folders
        for name in GENETAG_FILES
    ]
    voters = VoterTrainer(sentences, seed).closed_3()
    storage.save(out, voters, train_refiner(sentences), closed_dictionary(sentences), sources, seed)
