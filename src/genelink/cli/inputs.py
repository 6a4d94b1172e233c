"""The documents of a command line: its --text options, its files and standard input."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from genelink import formats
from genelink.cli.messages import SkippedRecords
from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.formats.source import STDIN, Source, open_input
from genelink.pipeline import MAX_TEXT_LENGTH

_DASH = Path("-")


class Inputs:
    """Checks every file when it is made, so that a long run doesn't fail at the last one."""

    def __init__(self, texts: list[str], paths: list[Path], format: str | None) -> None:
        if not texts and not paths:
            if sys.stdin.isatty():
                raise UsageError("Nothing to annotate. Name a file, use --text, or pipe text in.")
            paths = [_DASH]
        if paths.count(_DASH) > 1:
            raise UsageError("Standard input (-) can be read only once.")
        self._texts, self._paths, self._format = texts, paths, format
        self.skipped = SkippedRecords()
        self.count = 0
        self.bytes_read = 0
        self._statuses = [self._check(path) for path in paths]

    @property
    def total_bytes(self) -> int | None:
        """None if an input is a pipe, whose size is unknown."""
        if all(stat.S_ISREG(status.st_mode) for status in self._statuses):
            return sum(status.st_size for status in self._statuses)
        return None

    def include(self, file: os.stat_result) -> bool:
        """Whether this is a regular file that is among the inputs."""
        same = (os.path.samestat(file, status) for status in self._statuses)
        return stat.S_ISREG(file.st_mode) and any(same)

    def __iter__(self) -> Iterator[Document]:
        for document in self._documents():
            self.count += 1
            if document.id is None:
                # Skipped records keep their numbers, so that the others still match the input.
                document.id = str(self.count + self.skipped.count)
            yield document

    def _documents(self) -> Iterator[Document]:
        yield from map(Document, self._texts)
        for path in self._paths:
            with _open(path) as stream:
                before, seekable = self.bytes_read, stream.seekable()
                for document in self._read(stream, path):
                    if seekable:
                        self.bytes_read = before + stream.tell()
                    yield document

    def _read(self, stream: BinaryIO, path: Path) -> Iterator[Document]:
        name = STDIN if path == _DASH else str(path)
        source = Source(stream, name, self.skipped.report, MAX_TEXT_LENGTH)
        return formats.read(source, self._format)

    def _check(self, path: Path) -> os.stat_result:
        if path == _DASH:
            return os.fstat(sys.stdin.fileno())
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name the files in it, as in {path / '*.txt'}.")
        if path.is_file() or not path.exists():  # a pipe can be opened only once
            with open_input(path) as stream:
                self._read(stream, path)  # recognizes the format at once, and reads lazily
        return path.stat()


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == _DASH else open_input(path)
