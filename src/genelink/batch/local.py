"""Makes shards in this machine's processes, a file to a process."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, MutableSequence, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from functools import partial
from typing import cast

from genelink.batch.inputs import InputFile
from genelink.batch.processes import CONTEXT, start_pool, submit
from genelink.batch.shard import Advance, Failed, Job, Outcome, make_shard_in_worker

_SECONDS_BETWEEN_LOOKS = 0.5
_position: MutableSequence[int] = [0, 0]
"""In a worker: the documents and bytes done of its file, in memory that its parent reads."""


class _Worker:
    """A pool of one. If its process dies, the file is known, and the other workers go on."""

    def __init__(self) -> None:
        self.position = cast(MutableSequence[int], CONTEXT.RawArray("q", 2))
        self.pool = start_pool(1, partial(_share_position, self.position))

    def start(self, job: Job, file: InputFile) -> Future[Outcome]:
        self.position[:] = [0, 0]
        try:
            return submit(self.pool, _make_shard, job, file)
        except BrokenExecutor:
            self.pool.shutdown()
            self.pool = start_pool(1, partial(_share_position, self.position))
            return submit(self.pool, _make_shard, job, file)


def make_shards(
    job: Job, files: Sequence[InputFile], workers: int, advance: Advance
) -> Generator[Outcome, None, None]:
    """In the order in which they finish. Closing the generator ends the workers at once."""
    waiting, deadly = deque(files), set()
    running: dict[Future[Outcome], tuple[_Worker, InputFile]] = {}
    others = set(CONTEXT.active_children())
    crew = [_Worker() for _ in files[:workers]]

    def keep_busy(worker: _Worker) -> None:
        if waiting:
            file = waiting.popleft()
            running[worker.start(job, file)] = worker, file

    try:
        for worker in crew:
            keep_busy(worker)
        while running:
            for future in wait(running, _SECONDS_BETWEEN_LOOKS, FIRST_COMPLETED).done:
                worker, file = running.pop(future)
                died = isinstance(future.exception(), BrokenExecutor)
                if died and file.name not in deadly:
                    deadly.add(file.name)
                    running[worker.start(job, file)] = worker, file
                    continue
                outcome = worker_died(file) if died else future.result()
                keep_busy(worker)
                yield outcome
            for worker, file in running.values():
                advance(file.name, *worker.position)
    finally:
        for process in set(CONTEXT.active_children()) - others:
            process.kill()
        for worker in crew:
            worker.pool.shutdown()


def worker_died(file: InputFile) -> Failed:
    reason = "each worker that took it died, perhaps for lack of memory."
    return Failed(file, f"{file.name}: {reason}", crashed=True)


def _share_position(position: MutableSequence[int]) -> None:
    global _position
    _position = position


def _make_shard(job: Job, file: InputFile) -> Outcome:
    def advance(_: str, documents: int, size: int) -> None:
        _position[:] = [documents, size]

    return make_shard_in_worker(job, file, advance)
