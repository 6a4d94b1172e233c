"""Training of the 2005 ensemble."""

from __future__ import annotations

from pathlib import Path

from genelink.recognize.ensemble import storage
from genelink.train import credits
from genelink.train.ensemble.corpus import read_genetag, training_folders
from genelink.train.ensemble.lexicons import closed_dictionary, train_refiner
from genelink.train.ensemble.voters import VoterTrainer


def train_ensemble(data: Path, out: Path, seed: int) -> None:
    """Trains the paper's closed-3 run on GENETAG's training and dry-run sentences, into `out`."""
    sentences = read_genetag(*training_folders(data))
    sources = credits.sources(data, "genetag")
    voters = VoterTrainer(sentences, seed).closed_3()
    storage.save(out, voters, train_refiner(sentences), closed_dictionary(sentences), sources, seed)
