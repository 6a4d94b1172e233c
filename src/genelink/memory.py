"""Keeps the allocator and the garbage collector from slowing a run down."""

from __future__ import annotations

import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

HAS_GLIBC = sys.platform == "linux" and platform.libc_ver()[0] == "glibc"
_LARGEST_REUSED_BLOCK = 8 << 20


def reuse_freed_memory() -> None:
    """Spare each batch the page faults of getting its arrays' memory from the system anew.

    Once it has freed a block of some size, glibc keeps up to twice that for reuse: see
    M_MMAP_THRESHOLD in mallopt(3). The block is never written to, so it costs nothing.
    """
    bytes(_LARGEST_REUSED_BLOCK)


def collect_garbage_rarely() -> None:
    """For genelink's own processes, where most objects are in caches that hold no garbage."""
    gc.set_threshold(50_000)


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Batches make no cycles, and collections that walk the caches would add a fifth."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
