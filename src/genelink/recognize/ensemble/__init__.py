"""The ensemble of an SVM and two discriminative HMMs (Zhou et al., BMC Bioinformatics 2005)."""

from genelink.recognize.ensemble.recognizer import EnsembleRecognizer

__all__ = ["EnsembleRecognizer"]
