"""A progress bar on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

_QUIET_SECONDS = 1.0

Item = TypeVar("Item")


def with_progress(
    documents: Iterable[Item], total: int | None, position: Callable[[], int] | None = None
) -> Generator[Item, None, None]:
    """Pass the documents on. `position` says how much of `total` is done; by default, how many."""
    remaining = enumerate(documents, 1)
    start, on_terminal = time.monotonic(), sys.stderr.isatty()
    for _, document in remaining:
        yield document
        if on_terminal and time.monotonic() - start > _QUIET_SECONDS:
            break
    else:
        return

    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[count]:,} documents, {task.fields[rate]:,.0f} a second"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=total, count=0, rate=0)
        for count, document in remaining:
            done, rate = position() if position else count, count / (time.monotonic() - start)
            bar.update(task, completed=done, count=count, rate=rate)
            yield document
