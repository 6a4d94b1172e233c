"""An input being read: its decoded lines, its size limits, and where bad records are reported."""

from __future__ import annotations

import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from genelink.errors import InputError

STDIN = "standard input"
# A record holds labels and escapes besides its text, so it may be this many times as long.
_RECORD_OVERHEAD = 8
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


class BadRecord(NamedTuple):
    """A record that was skipped."""

    source: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.source}, line {self.line}: {self.reason}"


Reporter = Callable[[BadRecord], None]


def refuse(record: BadRecord) -> None:
    """The reporter for callers that can't do without any record."""
    raise InputError(str(record))


class Line(NamedTuple):
    number: int
    text: str
    """With its line ending."""
    fault: str | None = None
    """Why the line can't be used. Its text may then be cut short."""

    @property
    def content(self) -> str:
        """Without the line ending, or the byte order mark that joining files leaves inside."""
        return self.text.rstrip("\r\n").removeprefix("\ufeff")


class Source:
    """A stream of UTF-8 lines that can be looked into before it is read, even from a pipe."""

    def __init__(
        self, stream: BinaryIO, name: str, report: Reporter = refuse, max_length: int | None = None
    ) -> None:
        self.name = name
        self._max_length = max_length
        self._report = report
        # Undecodable bytes become surrogates, so that one costs its record and not the file.
        self._text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
        self._unread = self._read_lines()
        self._peeked: deque[Line] = deque()

    def __iter__(self) -> Iterator[Line]:
        while self._peeked:
            yield self._peeked.popleft()
        yield from self._unread

    def peek(self) -> Iterator[Line]:
        """The next lines, which iteration will give again."""
        for line in self._unread:
            self._peeked.append(line)
            yield line

    def skip(self, line: int, reason: str) -> None:
        self._report(BadRecord(self.name, line, reason))

    def text_fault(self, length: int) -> str | None:
        """Why a text of this length can't be used, if it can't."""
        if self._max_length is None or length <= self._max_length:
            return None
        return f"the text is longer than {self._max_length:,} characters. Split it into documents."

    def record_fault(self, length: int) -> str | None:
        """Why a record of this length, with its labels and markup, can't be used, if it can't."""
        if self._max_length is None or length <= self._max_length * _RECORD_OVERHEAD:
            return None
        limit = self._max_length * _RECORD_OVERHEAD
        return f"the record is longer than {limit:,} characters. Split it into documents."

    def _read_lines(self) -> Iterator[Line]:
        limit = -1 if self._max_length is None else self._max_length * _RECORD_OVERHEAD + 1
        number = 0
        try:
            while text := self._text.readline(limit):
                number += 1
                if fault := self.record_fault(len(text)):
                    unfinished, text = not text.endswith(("\n", "\r")), text[:1000]
                    yield Line(number, text, fault)
                    while unfinished and (rest := self._text.readline(1 << 20)):
                        unfinished = not rest.endswith(("\n", "\r"))
                elif not text.isascii() and _UNDECODED_BYTE.search(text):
                    yield Line(number, text, "the text is not UTF-8. Save the file as UTF-8.")
                else:
                    yield Line(number, text)
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from error


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    with stream:
        yield stream


def read_lines(path: Path) -> Iterator[Line]:
    """The lines of a file that aren't blank. The caller decides what a line's fault means."""
    with open_input(path) as stream:
        yield from (line for line in Source(stream, str(path)) if line.content.strip())
