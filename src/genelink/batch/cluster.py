"""Makes shards on the workers of a Dask Distributed scheduler."""

from __future__ import annotations

import logging
import queue
import secrets
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from typing import Any

from genelink.batch.folder import RUN
from genelink.batch.inputs import InputFile
from genelink.batch.local import worker_died
from genelink.batch.shard import Advance, Job, Outcome, make_shard_in_worker
from genelink.errors import GenelinkError, UsageError
from genelink.extras import needs_extra
from genelink.memory import tune_process

with needs_extra("cluster", "--scheduler"):
    import distributed
    from distributed.comm.addressing import resolve_address

_TASKS_IN_FLIGHT = 5000
"""Enough for any cluster, while a folder of a million files doesn't swamp the scheduler."""
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BETWEEN_REPORTS = 3.0
_TOPIC = "genelink"


def make_shards(
    job: Job,
    files: Sequence[InputFile],
    address: str,
    advance: Advance,
    tell: Callable[[str], None],
) -> Generator[Outcome, None, None]:
    """In the order in which they finish. The scheduler repeats the tasks of a lost worker."""
    run, waiting = secrets.token_hex(6), iter(files)
    running: dict[Any, InputFile] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    positions: dict[str, tuple[int, int]] = {}

    def hear(event: tuple[float, Any]) -> None:
        sender, name, documents, size = event[1]
        if sender == run:
            positions[name] = documents, size

    with _connect(address) as client:
        client.subscribe_topic(_TOPIC, hear)
        if not client.nthreads():
            tell(f"Waiting for workers to join {address}.")
        while True:
            for file in islice(waiting, _TASKS_IN_FLIGHT - len(running)):
                task = client.submit(_make_shard, job, file, run, pure=False, priority=file.size)
                running[task] = file
                task.add_done_callback(finished.put)
            if not running:
                return
            for name in list(positions):
                advance(name, *positions.pop(name))
            try:
                task = finished.get(timeout=_SECONDS_BETWEEN_LOOKS)
            except queue.Empty:
                if client.status != "running":
                    raise _lost(address) from None
                continue
            yield _outcome(task, running.pop(task), address)
            task.release()


def _connect(address: str) -> Any:
    # The client logs a traceback for each failure that is also raised, and told, here.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        resolve_address(address)  # a client that fails on its address takes a minute to close
        return distributed.Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise UsageError(
            f"{address} is no scheduler's address, such as tcp://head-node:8786: {error}"
        ) from error
    except (OSError, RuntimeError, TypeError) as error:
        raise GenelinkError(
            f"Cannot reach a Dask scheduler at {address} ({error}). "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from error


def _outcome(task: Any, file: InputFile, address: str) -> Outcome:
    try:
        outcome: Outcome = task.result()
    except distributed.KilledWorker:
        return worker_died(file)
    except CancelledError as error:
        raise _lost(address) from error
    except (ImportError, RuntimeError) as error:
        raise GenelinkError(
            f"The cluster could not run genelink ({error}). "
            "Install the same genelink for the scheduler and for every worker."
        ) from error
    return outcome


def _lost(address: str) -> GenelinkError:
    return GenelinkError(f"The scheduler at {address} is gone, or cancelled the work.")


def _make_shard(job: Job, file: InputFile, run: str) -> Outcome:
    tune_process()
    worker, reported = distributed.get_worker(), time.monotonic()
    if not (job.folder.place / RUN).exists():
        raise GenelinkError(
            f"The worker {worker.address} can't see {job.folder.place}. Keep the inputs and the "
            "output on a file system or in a store that every worker reaches."
        )

    def advance(name: str, documents: int, size: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            worker.log_event(_TOPIC, [run, name, documents, size])

    with _unprofiled(worker):
        return make_shard_in_worker(job, file, advance)


@contextmanager
def _unprofiled(worker: distributed.Worker) -> Iterator[None]:
    """Dask keeps 1,000 seconds of its active threads' stacks, and ours add 12 MB a minute."""
    thread = threading.get_ident()
    with worker.active_threads_lock:
        task = worker.active_threads.pop(thread)
    try:
        yield
    finally:
        with worker.active_threads_lock:
            worker.active_threads[thread] = task
