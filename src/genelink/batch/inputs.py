"""A run's input files, and how to tell whether one has changed."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from genelink.batch.folder import RUN
from genelink.batch.places import Place
from genelink.errors import InputError, UsageError
from genelink.formats import files_in
from genelink.formats.reading import may_hold_documents, without_brat_twins
from genelink.formats.streams import read_chunks


class InputFile(NamedTuple):
    name: str
    """Its path from the input folder, which also names its shard."""
    places: tuple[Place, ...]
    """The file itself, and then the labels of a brat pair."""
    size: int
    stamp: str | None
    """Changes whenever the file is touched. None if the file can't be reached."""

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for place in self.places:
            with place.open() as stream:
                for chunk in read_chunks(stream):
                    digest.update(chunk)
        return digest.hexdigest()


def list_inputs(addresses: Sequence[str], output: Place) -> list[InputFile]:
    """The files in the named folders, and the named files, in the order of their names."""
    files: dict[str, InputFile] = {}
    for address in addresses:
        place = Place.of(address)
        if output.holds(place):
            raise UsageError(
                f"The input {address} lies in the output folder, where it would be taken for "
                "shards. Write to a folder of its own."
            )
        for file in _listed(place, address):
            if output.holds(file.places[0]):
                continue
            other = files.setdefault(file.name, file)
            if other.places != file.places:
                raise UsageError(
                    f"{other.places[0]} and {file.places[0]} would share a shard. "
                    "Name a folder that holds them both."
                )
    if not (names := without_brat_twins([Path(name) for name in sorted(files)])):
        raise InputError(f"There is no file to annotate in {', '.join(addresses)}.")
    return [files[name.as_posix()] for name in names]


def _listed(place: Place, address: str) -> Iterator[InputFile]:
    if not place.exists():
        raise InputError(f"Cannot read {address}: there is no such file or folder.")
    if place.fs.isfile(place.path):
        yield _describe(PurePosixPath(place.path).name, place)
        return
    if not place.fs.isdir(place.path):
        raise UsageError(f"{address} is a pipe or a device. A run that can resume needs files.")

    @cache
    def is_output(folder: PurePosixPath) -> bool:
        """The shards of an earlier run may lie in an input folder, and are no input."""
        return bool(folder.name) and (
            is_output(folder.parent) or (place / f"{folder}/{RUN}").exists()
        )

    details: Mapping[str, dict[str, Any] | None]
    if place.local:
        paths = (path.relative_to(place.local).as_posix() for path in files_in(place.local))
        details = dict.fromkeys(paths)
    else:
        details = {name: info for name, info in place.files().items() if may_hold_documents(name)}
    for name, info in details.items():
        if not is_output(PurePosixPath(name).parent):
            yield _describe(name, place / name, info)


def _describe(name: str, place: Place, info: dict[str, Any] | None = None) -> InputFile:
    places = [place]
    if place.local and name.endswith(".txt") and place.local.with_suffix(".ann").is_file():
        places.append(Place(place.fs, place.local.with_suffix(".ann").as_posix()))
    try:
        details = [info] if info else [each.fs.info(each.path) for each in places]
    except OSError:
        return InputFile(name, (place,), 0, None)
    # Whatever the file system knows: sizes, times of change, inodes or ETags.
    stamp = hashlib.sha256(ascii([sorted(each.items()) for each in details]).encode()).hexdigest()
    return InputFile(name, tuple(places), sum(each["size"] or 0 for each in details), stamp[:16])
