"""Files and folders on any file system that fsspec knows."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import fsspec
from fsspec.implementations.local import LocalFileSystem

from genelink.errors import UsageError


class Place(NamedTuple):
    """Its path is absolute, so it means the same to a worker with another working folder."""

    fs: Any
    path: str

    @classmethod
    def of(cls, address: str) -> Place:
        """A local path, or a URL such as s3://bucket/folder."""
        if "://" not in address:
            return cls(LocalFileSystem(), Path(address).absolute().as_posix())
        try:
            fs, path = fsspec.url_to_fs(address)
        except (ImportError, ValueError) as error:
            raise UsageError(f"Cannot open {address}: {error}") from error
        return cls(fs, path.rstrip("/"))

    def __str__(self) -> str:
        return self.path if self.local else str(self.fs.unstrip_protocol(self.path))

    def __truediv__(self, name: str) -> Place:
        return Place(self.fs, f"{self.path}/{name}")

    @property
    def local(self) -> Path | None:
        return Path(self.path) if isinstance(self.fs, LocalFileSystem) else None

    def exists(self) -> bool:
        return bool(self.fs.exists(self.path))

    def holds(self, other: Place) -> bool:
        """Whether `other` is this place or lies within it."""
        if self.local and other.local:
            return Path(os.path.realpath(other.path)).is_relative_to(os.path.realpath(self.path))
        return self.fs is other.fs and f"{other.path}/".startswith(f"{self.path}/")

    def files(self) -> dict[str, dict[str, Any]]:
        """The details of each file at any depth, by its path from here."""
        self.fs.invalidate_cache()
        found = self.fs.find(self.path, detail=True) if self.exists() else {}
        return {path.removeprefix(self.path).lstrip("/"): info for path, info in found.items()}

    def open(self) -> BinaryIO:
        return self.local.open("rb") if self.local else cast(BinaryIO, self.fs.open(self.path))

    def read(self) -> bytes:
        return bytes(self.fs.cat_file(self.path))

    @contextmanager
    def create(self) -> Iterator[BinaryIO]:
        """A new file, whose content is on disk when the block ends."""
        with self.local.open("xb") if self.local else self.fs.open(self.path, "wb") as stream:
            yield stream
            if self.local:
                stream.flush()
                os.fsync(stream.fileno())

    def make_folder(self) -> None:
        self.fs.makedirs(self.path, exist_ok=True)

    def move_to(self, target: Place) -> None:
        """The target appears whole: by a rename on a disk, by a copy in an object store."""
        Place(target.fs, target.path.rpartition("/")[0]).make_folder()
        if self.local:
            self.local.replace(target.path)
        else:
            self.fs.invalidate_cache()  # another process wrote the file
            self.fs.mv(self.path, target.path)

    def remove(self) -> None:
        with suppress(FileNotFoundError):
            self.fs.rm_file(self.path)
