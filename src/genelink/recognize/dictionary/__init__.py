"""The 2012 paper's recognizer: a dictionary of scored names, combined with a CRF."""

from genelink.recognize.dictionary.dictionary import Dictionary, margin_to_score, score_to_margin
from genelink.recognize.dictionary.recognizer import DictionaryRecognizer

__all__ = ["Dictionary", "DictionaryRecognizer", "margin_to_score", "score_to_margin"]
