"""Layers over a stream of bytes: looking ahead, unpacking, and recoding to UTF-8."""

from __future__ import annotations

import codecs
import io
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, BinaryIO, NamedTuple, cast

from genelink.errors import UsageError

CHUNK = 1 << 16
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
# What can't be decoded becomes a byte that UTF-8 forbids, which costs its record and not the file.
_MARK = "genelink.mark"
codecs.register_error(_MARK, lambda error: ("\udcff", cast(UnicodeDecodeError, error).end))


class Compression(NamedTuple):
    module: str
    extension: str
    signature: bytes

    def open(self, stream: BinaryIO, mode: str) -> BinaryIO:
        from importlib import import_module

        library = import_module(self.module)
        if self.module == "gzip":  # by default it records the time and a temporary file's name
            return cast(BinaryIO, library.GzipFile("", mode, 6, stream, mtime=0))
        return cast(BinaryIO, library.open(stream, mode))


COMPRESSIONS = (
    Compression("gzip", ".gz", rb"\x1f\x8b"),
    Compression("bz2", ".bz2", rb"BZh[1-9](?:1AY&SY|\x17rE8P)"),
    Compression("lzma", ".xz", rb"\xfd7zXZ"),
    Compression(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
        ".zst",
        rb"\x28\xb5\x2f\xfd",
    ),
)


class _Joined(io.RawIOBase):
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def as_stream(chunks: Iterable[bytes]) -> BinaryIO:
    return io.BufferedReader(_Joined(chunks), CHUNK)


def read_chunks(stream: BinaryIO) -> Iterator[bytes]:
    # `read` would wait for a full chunk, and drop what it had if the data then proved damaged.
    read = getattr(stream, "read1", stream.read)
    while chunk := read(CHUNK):
        yield chunk


def look_ahead(chunks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least `size` bytes if there are as many, and all the chunks, starting with those bytes."""
    head = bytearray()
    while len(head) < size and (chunk := next(chunks, None)) is not None:
        head += chunk
    return bytes(head), chain([bytes(head)], chunks)


def check_encoding(name: str) -> str:
    try:
        "\n".encode(name, "replace")
        codecs.getincrementaldecoder(name)(_MARK).decode(b"a")
    except (LookupError, ValueError) as error:
        raise UsageError(
            f"Unknown encoding {name!r}. Common ones are utf-8, utf-16 and windows-1252."
        ) from error
    return codecs.lookup(name).name


def as_utf8(chunks: Iterator[bytes], encoding: str | None) -> Iterator[bytes]:
    """ASCII passes as it is, so a file's encoding is judged where it first matters."""
    if encoding is None:
        sample, chunks = look_ahead(chunks, 1)
        if sample.count(0) <= len(sample) // 8 and not sample.startswith(_WIDE_MARKS):
            for chunk in chunks:
                if not chunk.isascii():
                    break
                yield chunk
            else:
                return
            sample, chunks = look_ahead(chain([chunk], chunks), len(chunk) + 4)
            # The commonest special character speaks for the file, so a damaged byte doesn't.
            runs = Counter(_NOT_ASCII.findall(sample))
            sample = b" %b " % max(runs, key=lambda run: (runs[run], len(run)))
        import chardet

        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
        yield from chunks
    else:
        for text in codecs.iterdecode(chunks, encoding, _MARK):
            yield text.encode("utf-8", "surrogatepass")
