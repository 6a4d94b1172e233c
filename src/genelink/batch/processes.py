"""Worker processes that leave Ctrl-C to their parent, and never outlive it."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from genelink.memory import tune_process

# A forked child would inherit the locks of this process's threads.
CONTEXT = multiprocessing.get_context("spawn")
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

Result = TypeVar("Result")


def usable_cores() -> int:
    """Slurm or a container may grant far fewer than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        return min(cores or 1, -(-quota // period))
    return cores or 1


def start_pool(workers: int, setup: Callable[[], None] | None = None) -> ProcessPoolExecutor:
    """Give it work through `submit`. Each worker calls `setup` first."""
    for name in _THREAD_COUNTS:
        os.environ.setdefault(name, "1")
    return ProcessPoolExecutor(workers, CONTEXT, _start_worker, (setup,))


def submit(pool: ProcessPoolExecutor, task: Callable[..., Result], *args: Any) -> Future[Result]:
    # Submitting may start a worker, which inherits this.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return pool.submit(task, *args)
    finally:
        signal.signal(signal.SIGINT, handler)


class _WithoutPandas:
    """pyarrow imports pandas wherever it is installed: 45 MB that no worker has a use for."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _start_worker(setup: Callable[[], None] | None) -> None:
    def exit_with_parent() -> None:
        """A worker would otherwise wait forever for a parent that was killed."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
    sys.meta_path.insert(0, _WithoutPandas())
    tune_process()
    if setup:
        setup()
