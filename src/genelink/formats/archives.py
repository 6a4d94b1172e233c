"""The files in a ZIP or tar archive, as streams. Nothing is extracted to disk."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO, NamedTuple

from genelink.errors import GenelinkError
from genelink.formats.source import Source, twin_name
from genelink.formats.streams import as_stream, read_chunks


class Member(NamedTuple):
    name: str
    open: Callable[[], BinaryIO]
    open_twin: Callable[[], BinaryIO] | None = None


def zip_members(archive: Source) -> Iterator[Member]:
    """A brat pair is one member."""
    names = set(archive.zip.namelist())
    for entry in archive.zip.infolist():
        name, twin = entry.filename, twin_name(entry.filename)
        open_twin = partial(_open, archive.zip.open, twin) if twin in names else None
        if not name.endswith("/") and not (open_twin and name.endswith(".ann")):
            yield Member(name, partial(_open, archive.zip.open, entry), open_twin)


def tar_members(archive: Source) -> Iterator[Member]:
    """Each can be read only until the next is asked for. Damage ends the archive."""
    import tarfile

    damage = None
    try:
        with tarfile.open(fileobj=archive.binary(), mode="r|") as tar:
            while entry := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # it would keep every header
                if entry.isfile():
                    yield Member(entry.name, partial(_open, tar.extractfile, entry))
    except tarfile.TarError as error:
        damage = f"the archive is cut short or damaged ({error})."
    if damage := archive.take_damage() or damage:
        archive.skip(0, damage)


def _open(open_entry: Callable[[Any], Any], entry: object) -> BinaryIO:
    def chunks() -> Iterator[bytes]:
        try:
            with open_entry(entry) as stream:
                yield from read_chunks(stream)
        except (GenelinkError, MemoryError):
            raise
        except Exception as error:  # each compression has errors of its own
            raise OSError(error) from error

    return as_stream(chunks())
