"""Keeps the allocator and the garbage collector from slowing a run down or swelling it."""

from __future__ import annotations

import ctypes
import gc
import os
import platform
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

_LARGEST_REUSED_BLOCK = 8 << 20
_SECONDS_BETWEEN_TRIMS = 5.0
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


class _Heap:
    """glibc's heap, set to keep what a batch frees.

    It would otherwise give that back to the system, at once under Dask, and the next batch
    would fault it in again.
    """

    def __init__(self) -> None:
        self._glibc = ctypes.CDLL(None)
        self._glibc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED_BLOCK)
        self._glibc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGEST_REUSED_BLOCK)
        self._trimmed = time.monotonic()

    def trim_if_due(self) -> None:
        """Gaps that nothing fits into would add up over a long run."""
        if time.monotonic() - self._trimmed > _SECONDS_BETWEEN_TRIMS:
            self._glibc.malloc_trim(ctypes.c_size_t(0))
            self._trimmed = time.monotonic()


_heap: _Heap | None = None


@cache
def tune_process() -> None:
    """For a process that runs genelink and little else."""
    global _heap
    gc.set_threshold(50_000)  # The caches are most of the objects, and hold no garbage.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own holds 20 MB more.
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        _heap = _Heap()


def heap_is_kept() -> bool:
    """Whether freed memory is sure to be reused."""
    return _heap is not None


def hint_at_reuse() -> None:
    """For another program's process, whose own settings must stand.

    Where none were made, freeing a block raises glibc's thresholds to what `tune_process` sets.
    """
    bytes(_LARGEST_REUSED_BLOCK)


@contextmanager
def during_batch() -> Iterator[None]:
    """Batches make no cycles, and collections that walk the caches would add a fifth."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
    if _heap:
        _heap.trim_if_due()
