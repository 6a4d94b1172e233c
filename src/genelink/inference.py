"""Opens the bundle's ONNX models."""

from __future__ import annotations

from pathlib import Path

import onnxruntime


def open_session(model: Path) -> onnxruntime.InferenceSession:
    """One thread a session: workers scale better than threads, and sums keep their order."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # Every batch has another shape.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
