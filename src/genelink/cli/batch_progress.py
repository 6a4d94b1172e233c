"""The rate and the time left of a batch run: a bar on a terminal, a line a minute in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from genelink.cli.messages import counted, tell

_SECONDS_TO_FIRST_LINE = 10.0
_SECONDS_BETWEEN_LINES = 60.0


class BatchProgress:
    """Goes by the bytes of this run's input files, which `sizes` gives by name."""

    def __init__(self, sizes: Mapping[str, int], clock: Callable[[], float] = time.monotonic):
        self._sizes, self._clock, self._start = sizes, clock, clock()
        self._total = max(sum(sizes.values()), 1)
        self._running: dict[str, tuple[int, int]] = {}
        self._finished: set[str] = set()
        self._documents = self._bytes = 0
        self._next_line = self._start + _SECONDS_TO_FIRST_LINE
        self._show: Callable[[], None] = self._log

    @property
    def seconds(self) -> float:
        return max(self._clock() - self._start, 1e-3)

    def advance(self, name: str, documents: int, size: int) -> None:
        if name in self._finished:  # a cluster's report may arrive after the result
            return
        earlier_documents, earlier_size = self._running.get(name, (0, 0))
        self._running[name] = documents, size
        self._documents += documents - earlier_documents
        self._bytes += size - earlier_size
        self._show()

    def finish(self, name: str, documents: int) -> None:
        self.advance(name, documents, self._sizes[name])
        del self._running[name]
        self._finished.add(name)
        self._show()

    def __str__(self) -> str:
        rate = self._documents / self.seconds
        text = (
            f"{len(self._finished):,} of {counted(len(self._sizes), 'file')}, "
            f"{counted(self._documents, 'document')}, {rate:,.0f} a second"
        )
        if not self._bytes:
            return text
        left = self.seconds * max(self._total - self._bytes, 0) / self._bytes
        return f"{text}, {timedelta(seconds=round(left))} left"

    @contextmanager
    def shown(self) -> Iterator[None]:
        if not sys.stderr.isatty():
            yield
            return
        from rich import progress
        from rich.console import Console

        columns = progress.BarColumn(20), progress.TextColumn("{task.description}")
        with progress.Progress(
            *columns, console=Console(stderr=True), transient=True, refresh_per_second=2
        ) as bar:
            task = bar.add_task(str(self), total=self._total)
            self._show = lambda: bar.update(task, completed=self._bytes, description=str(self))
            yield

    def _log(self) -> None:
        if self._clock() >= self._next_line:
            self._next_line = self._clock() + _SECONDS_BETWEEN_LINES
            tell(f"{self}.")
