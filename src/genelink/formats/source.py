"""An input being read: its bytes or lines, its size limits, and where bad records are reported."""

from __future__ import annotations

import io
import re
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from genelink.document import Document
from genelink.errors import GenelinkError, InputError
from genelink.formats import streams

if TYPE_CHECKING:
    from zipfile import ZipFile

STDIN, BODY = "standard input", "the body"
"""What messages call the inputs that have no name: a pipe, and the body of a request."""
# A record holds labels and escapes besides its text, so it may be this many times as long.
_RECORD_OVERHEAD = 8
_MAX_COPY = 1 << 32
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_XML_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!(?i:utf|ucs))([\w.-]+)""")


class BadRecord(NamedTuple):
    """A record that was skipped."""

    source: str
    line: int
    """From 1, counted in `unit`s. It is 0 if the whole source is meant."""
    reason: str
    unit: str = "line"

    def __str__(self) -> str:
        place = f", {self.unit} {self.line}" if self.line else ""
        return f"{self.source}{place}: {self.reason}"


Reporter = Callable[[BadRecord], None]


class MalformedError(Exception):
    """Why a record can't be read. The reader reports it, with its position, and goes on."""


class BadRecordError(InputError):
    """A bad record ended the reading."""


class UnreadableError(InputError):
    """A whole input can't be read. In a folder or an archive, the others still are."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(name, reason)
        self.record = BadRecord(name, 0, reason)

    def __str__(self) -> str:
        return str(self.record)


def refuse(record: BadRecord) -> None:
    """The reporter for callers that can't do without any record."""
    raise BadRecordError(str(record))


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


def character_fault(text: str) -> str | None:
    """Why text that was decoded with `surrogateescape` can't be used, if it can't."""
    if "\0" in text:
        return "the text holds a NUL byte, so it is damaged."
    if not text.isascii() and _UNDECODED_BYTE.search(text):
        return "a byte doesn't fit the file's encoding. Mend it, or name another with --encoding."
    return None


class Source:
    """A file or a pipe, compressed or not, that can be looked into and then read once.

    `path` says where a file lies, so that the other half of a brat pair can be found.
    """

    def __init__(
        self,
        stream: BinaryIO,
        name: str,
        report: Reporter = refuse,
        max_length: int | None = None,
        *,
        encoding: str | None = None,
        text_columns: tuple[str, ...] = (),
        id_column: str | None = None,
        path: Path | None = None,
    ) -> None:
        self.name, self.report, self.max_length = name, report, max_length
        self.encoding = encoding and streams.check_encoding(encoding)
        self.text_columns, self.id_column = text_columns, id_column
        self.open_twin: Callable[[], AbstractContextManager[BinaryIO]] | None = None
        """Opens the other half of a brat pair."""
        if path and (twin := twin_name(str(path))) and Path(twin).is_file():
            self.open_twin = partial(open_input, Path(twin))
        self.damage: str | None = None
        """Why the data ended early, until a reader has reported it."""
        self._stream = stream
        self.opening, self._bytes = streams.look_ahead(self._stored_bytes(), 512)
        """The first bytes, unpacked but not decoded."""
        self._packed = False
        for compression in streams.COMPRESSIONS:
            if re.match(compression.signature, self.opening):
                unpacked = self._unpack(compression.open(streams.as_stream(self._bytes), "rb"))
                self.opening, self._bytes = streams.look_ahead(unpacked, 4096)
                self._packed = True
                break

    def beside(self, stream: BinaryIO, name: str) -> Source:
        """Another source with the same settings."""
        return Source(
            stream,
            name,
            self.report,
            self.max_length,
            encoding=self.encoding,
            text_columns=self.text_columns,
            id_column=self.id_column,
        )

    @property
    def extension(self) -> str:
        return plain_name(self.name).suffix.lower()

    @property
    def stem(self) -> str | None:
        """The file's name without its extensions. A pipe has none."""
        path = plain_name(self.name)
        nameless = self.name in (STDIN, BODY) or path.parent.as_posix() in ("/dev", "/dev/fd")
        return None if nameless else path.stem

    @property
    def max_record_length(self) -> int | None:
        return None if self.max_length is None else self.max_length * _RECORD_OVERHEAD

    @cached_property
    def head(self) -> str:
        """The start of the text, which reading will give again."""
        head, self._utf8 = streams.look_ahead(self._utf8, streams.CHUNK)
        return head.decode("utf-8-sig", "surrogateescape")

    def binary(self) -> BinaryIO:
        return streams.as_stream(self._bytes)

    @cached_property
    def seekable(self) -> BinaryIO:
        """For formats that keep their index at the end. A pipe is copied to a nameless file."""
        if not self._packed and self._stream.seekable():
            self._stream.seek(0)
            return self._stream
        import tempfile

        copy = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, copy.close)
        for chunk in self._bytes:
            copy.write(chunk)
            if copy.tell() > _MAX_COPY:
                raise self.unreadable("it is over 4 GB. Unpack it, and give it as a file.")
        copy.seek(0)
        return copy

    @cached_property
    def zip(self) -> ZipFile:
        import zipfile

        try:
            return zipfile.ZipFile(self.seekable)
        except (zipfile.BadZipFile, ValueError, OSError, NotImplementedError) as error:
            raise self.unreadable(
                "this ZIP archive or workbook is cut short or damaged."
            ) from error

    def utf8(self) -> BinaryIO:
        return streams.as_stream(self._utf8)

    def text(self) -> io.TextIOWrapper:
        """Undecodable bytes become surrogates, so that one costs its record and not the file."""
        return io.TextIOWrapper(self.utf8(), "utf-8-sig", "surrogateescape", newline="")

    def __iter__(self) -> Iterator[Line]:
        limit = -1 if self.max_record_length is None else self.max_record_length + 1
        lines, number = self.text(), 0
        while text := lines.readline(limit):
            number += 1
            unfinished = not text.endswith(("\n", "\r"))
            if fault := self.record_fault(len(text)):
                text = text[:1000]
                while unfinished and (rest := lines.readline(1 << 20)):
                    unfinished = not rest.endswith(("\n", "\r"))
            elif not (unfinished and (fault := self.take_damage())):
                fault = character_fault(text)
            yield Line(number, text, fault)
        if damage := self.take_damage():
            yield Line(number + 1, "\ufffd", damage)

    def take_damage(self) -> str | None:
        damage, self.damage = self.damage, None
        return damage

    def skip(self, line: int, reason: str, unit: str = "line") -> None:
        self.report(BadRecord(self.name, line, reason, unit))

    def skip_misplaced(self, document: Document) -> None:
        """Report the labels whose offsets don't give their text. Any type may stand for genes."""
        for label in document.extras.get("misplaced", ()):
            place = f"{label.start}-{label.end}"
            place += "" if document.id is None else f" of document {document.id}"
            self.skip(0, f"the label {label.text!r} is not the text at {place}.")

    def unreadable(self, reason: str) -> UnreadableError:
        return UnreadableError(self.name, reason)

    def checked(self, document: Document) -> Document:
        if fault := self.text_fault(len(document.text)):
            raise MalformedError(fault)
        return document

    def text_fault(self, length: int) -> str | None:
        """Why a text of this length can't be used, if it can't."""
        if self.max_length is None or length <= self.max_length:
            return None
        return f"the text is longer than {self.max_length:,} characters. Split it into documents."

    def record_fault(self, length: int) -> str | None:
        """Why a record of this length, with its labels and markup, can't be used, if it can't."""
        if (limit := self.max_record_length) is None or length <= limit:
            return None
        return f"the record is longer than {limit:,} characters. Split it into documents."

    @cached_property
    def _utf8(self) -> Iterator[bytes]:
        encoding = self.encoding
        if not encoding and (declared := _XML_ENCODING.match(self.opening)):
            with suppress(GenelinkError):
                encoding = streams.check_encoding(declared[1].decode())
        return streams.as_utf8(self._bytes, encoding)

    def _stored_bytes(self) -> Iterator[bytes]:
        try:
            yield from streams.read_chunks(self._stream)
        except OSError as error:
            raise self.unreadable(f"cannot be read: {error.strerror or error}.") from error

    def _unpack(self, stream: BinaryIO) -> Iterator[bytes]:
        try:
            yield from streams.read_chunks(stream)
        except (GenelinkError, MemoryError):
            raise
        except Exception as error:  # each library has errors of its own
            self.damage = f"the compressed data is cut short or damaged ({error})."


def twin_name(name: str) -> str | None:
    """brat keeps the labels of NAME.txt in NAME.ann."""
    other = {".txt": ".ann", ".ann": ".txt"}.get(name[-4:])
    return other and name[:-4] + other


def plain_name(name: str | PurePath) -> PurePath:
    """A file's name without the extension of its compression."""
    path = PurePath(name)
    packed = any(path.suffix.lower() == kind.extension for kind in streams.COMPRESSIONS)
    return path.with_suffix("") if packed else path


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise UnreadableError(str(path), f"cannot be read: {error.strerror}.") from error
    with stream:
        yield stream


def read_lines(path: Path) -> Iterator[Line]:
    """The lines of a file that aren't blank. The caller decides what a line's fault means."""
    with open_input(path) as stream:
        yield from (line for line in Source(stream, str(path)) if line.content.strip())
