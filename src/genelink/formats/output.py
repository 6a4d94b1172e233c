"""Writing a file so that it holds either the whole new content or what it held before."""

from __future__ import annotations

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TextIO

from genelink.errors import GenelinkError

STDOUT = Path("-")


def is_stream(path: Path) -> bool:
    """Whether `path` is written as it comes, like standard output or a pipe, and not replaced."""
    if _standard_stream(path) or path.parent == Path("/dev/fd"):
        return True
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def open_output(path: Path = STDOUT) -> Iterator[TextIO]:
    """A UTF-8 stream to `path`, or to standard output for `-`. Its `buffer` takes bytes."""
    try:
        with _open(path) as stream:
            yield stream
            stream.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "to standard output" if path == STDOUT else path
        raise GenelinkError(f"Cannot write {name}: {error.strerror}.") from error


@contextmanager
def open_folder(path: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `path` once all are written."""
    created = not path.is_dir()
    partial = path / _partial_name()
    try:
        try:
            partial.mkdir(parents=True)
            yield partial
            for file in partial.iterdir():
                file.replace(path / file.name)
            created = False
        finally:
            shutil.rmtree(partial, ignore_errors=True)
            if created:
                with suppress(OSError):
                    path.rmdir()
    except OSError as error:
        raise GenelinkError(f"Cannot write into {path}: {error.strerror}.") from error


def _partial_name() -> str:
    return f".genelink-{secrets.token_hex(6)}.partial"


def _open(path: Path) -> AbstractContextManager[TextIO]:
    if standard := _standard_stream(path):
        if isinstance(standard, io.TextIOWrapper):
            standard.reconfigure(encoding="utf-8", newline="\n", line_buffering=True)
        return nullcontext(standard)
    return path.open("a", encoding="utf-8", newline="\n") if is_stream(path) else _replacing(path)


def _standard_stream(path: Path) -> TextIO | None:
    """/dev/stdout may lead to a file that the shell opened, which must not be replaced."""
    if path == STDOUT:
        return sys.stdout
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                return stream
    return None


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    target = Path(os.path.realpath(path))  # a symbolic link stays one
    if os.path.lexists(target):
        target.open("a").close()  # a folder or a read-only file fails now, not after the work
    partial = target.with_name(_partial_name())
    try:
        with partial.open("x", encoding="utf-8", newline="\n") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
