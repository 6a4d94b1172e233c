"""Opens the bundle's ONNX models."""

from __future__ import annotations

from pathlib import Path

import onnxruntime

from genelink.memory import heap_is_kept


def open_session(model: Path) -> onnxruntime.InferenceSession:
    """One thread a session: workers scale better than threads, and sums keep their order."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # Every batch has another shape.
    # An arena lies idle during the other stages, while the heap serves them all.
    options.enable_cpu_mem_arena = not heap_is_kept()
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
