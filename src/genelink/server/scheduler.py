"""Who does a job, and when.

Short jobs run on one thread, which annotates all that are waiting in one batch. Long ones go to
worker processes: a thread would hold up the others through the interpreter's lock, and could not
be stopped.
"""

from __future__ import annotations

import asyncio
import signal
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

import anyio
import anyio.to_process
from starlette.requests import ClientDisconnect
from starlette.types import Receive

from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.extras import MissingExtraError
from genelink.loading import Loader
from genelink.server.jobs import AnnotateJob, Answer, Job
from genelink.server.limits import Limits, Refusal, busy, too_large

LoaderOptions = tuple[tuple[str, Path | None], ...]


class Scheduler:
    def __init__(self, loader: Loader, loader_options: LoaderOptions, limits: Limits) -> None:
        self._loader, self._loader_options, self._limits = loader, loader_options, limits
        self._thread = ThreadPoolExecutor(1, "genelink")
        self._waiting: list[tuple[Job, asyncio.Future[Answer]]] = []
        self._batching: asyncio.Task[None] | None = None
        self._workers = anyio.CapacityLimiter(limits.workers)
        self._long_jobs = 0

    async def run(self, job: Job, body_bytes: int, receive: Receive) -> Answer:
        """`receive` returns when the client has left, which ends a long job."""
        if job.is_short(body_bytes, self._limits):
            answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
            self._waiting.append((job, answer))
            self._batching = self._batching or asyncio.create_task(self._run_batches())
            return await answer
        if self._long_jobs >= self._limits.long_requests:
            raise busy(f"{self._limits.long_requests} long requests")
        self._long_jobs += 1
        work, left = asyncio.create_task(self._run_long(job)), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((work, left), return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
            return work.result()
        finally:
            self._long_jobs -= 1
            work.cancel()
            left.cancel()

    async def _run_batches(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            batch, self._waiting = self._waiting, []
            jobs = [job for job, _ in batch]
            outcomes = await loop.run_in_executor(
                self._thread, run_together, jobs, self._loader, self._limits
            )
            for (_, answer), outcome in zip(batch, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)
        self._batching = None

    async def _run_long(self, job: Job) -> Answer:
        limits = self._limits
        async with self._workers:
            try:
                with anyio.fail_after(limits.work_seconds):
                    return await anyio.to_process.run_sync(
                        _run_in_worker,
                        job,
                        self._loader_options,
                        limits,
                        cancellable=True,
                        limiter=anyio.CapacityLimiter(1),  # the wait above is not on the clock
                    )
            except TimeoutError:
                raise too_large(f"The request took over {limits.work_seconds:g} s") from None


def run_together(jobs: Sequence[Job], loader: Loader, limits: Limits) -> list[Answer | Exception]:
    """Jobs with the same settings share one pass of the pipeline. Each fails on its own."""
    outcomes: dict[int, Answer | Exception] = {}
    groups: dict[str, list[tuple[int, AnnotateJob, list[Document]]]] = defaultdict(list)

    @contextmanager
    def step_of(place: int) -> Iterator[None]:
        try:
            with _as_refusals():
                yield
        except Exception as error:
            outcomes[place] = error

    for place, job in enumerate(jobs):
        with step_of(place):
            if isinstance(job, AnnotateJob) and job.options.to != "review":
                documents = job.read(limits)
                groups[repr(job.settings)].append((place, job, documents))
            else:
                outcomes[place] = job.run(loader, limits)
    for group in groups.values():
        try:
            pipeline = loader.pipeline(**group[0][1].settings)
            annotated = iter(list(pipeline.pipe(doc for *_, own in group for doc in own)))
        except Exception:
            # One by one, to find whose fault it is.
            for place, job, documents in group:
                with step_of(place):
                    outcomes[place] = job.answer(documents, loader)
            continue
        for place, job, documents in group:
            with step_of(place):
                own = list(islice(annotated, len(documents)))
                outcomes[place] = job.write(own, pipeline, loader)
    return [outcomes[place] for place in range(len(jobs))]


@contextmanager
def _as_refusals() -> Iterator[None]:
    try:
        yield
    except (InputError, UsageError, MissingExtraError) as error:
        raise Refusal(422, str(error)) from None
    except MemoryError:
        raise too_large("The request needs too much memory") from None


def _run_in_worker(job: Job, loader_options: LoaderOptions, limits: Limits) -> Answer:
    loader = _prepare_worker(loader_options, limits)
    try:
        with _as_refusals():
            return job.run(loader, limits)
    except Exception as error:
        # A traceback doesn't cross to the server's process, but an attribute does.
        vars(error)["worker_frames"] = traceback.format_tb(error.__traceback__)
        raise


@cache
def _prepare_worker(loader_options: LoaderOptions, limits: Limits) -> Loader:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    if sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_DATA, limits.worker_bytes),
            (resource.RLIMIT_FSIZE, limits.unpacked_bytes),
            (resource.RLIMIT_CORE, 0),
        ):
            current, hard = resource.getrlimit(kind)
            if current == resource.RLIM_INFINITY or most < current:
                resource.setrlimit(kind, (most, hard))
    return Loader(**dict(loader_options))
