"""The default recognizer: a small BiLSTM with a CRF layer, run on ONNX Runtime."""

from genelink.recognize.neural.recognizer import NeuralRecognizer

__all__ = ["NeuralRecognizer"]
