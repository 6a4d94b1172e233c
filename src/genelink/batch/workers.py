"""Annotating in several processes, in order and with a bounded number of documents in flight."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import genelink
from genelink.batch.processes import start_pool, submit
from genelink.document import Document, Mention
from genelink.errors import GenelinkError
from genelink.pipeline import Pipeline, batches

_BATCHES_PER_WORKER = 2
_pipeline: Pipeline | None = None

_Job = tuple[list[Document], Future[list[list[Mention]]]]


def pipe(
    pipeline: Pipeline, options: dict[str, Any], documents: Iterable[Document], workers: int
) -> Generator[Document, None, None]:
    """As `pipeline.pipe`. Each worker loads its own pipeline from the same `options`."""
    if workers == 1:
        yield from pipeline.pipe(documents)
        return
    work = batches(documents)
    first = list(islice(work, 2))
    if len(first) < 2:  # one batch is done before a worker has started
        yield from pipeline.pipe(chain(*first))
        return
    pool = start_pool(workers)
    jobs: deque[_Job] = deque()
    try:
        for batch in chain(first, work):
            jobs.append(_submit(pool, options, batch))
            if len(jobs) >= workers * _BATCHES_PER_WORKER:
                yield from _finish(*jobs.popleft())
        while jobs:
            yield from _finish(*jobs.popleft())
    except BrokenExecutor as error:
        raise GenelinkError(
            "A worker process died, perhaps for lack of memory. Try fewer --workers."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(pool: ProcessPoolExecutor, options: dict[str, Any], batch: list[Document]) -> _Job:
    texts = [replace(d, extras={"entities": d.extras.get("entities", ())}) for d in batch]
    return batch, submit(pool, _find_mentions, options, texts)


def _finish(batch: list[Document], result: Future[list[list[Mention]]]) -> Iterator[Document]:
    for document, mentions in zip(batch, result.result(), strict=True):
        yield replace(document, mentions=mentions)


def _find_mentions(options: dict[str, Any], texts: list[Document]) -> list[list[Mention]]:
    global _pipeline
    if _pipeline is None:
        _pipeline = genelink.load(**options)
    return [document.mentions for document in _pipeline.pipe(texts)]
