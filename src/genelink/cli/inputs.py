"""The documents of a command line: its --text options, its files and folders, and its IDs."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple

from genelink import formats
from genelink.cli.messages import SkippedRecords
from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.formats import eutils
from genelink.formats.detect import detect
from genelink.formats.reading import without_brat_twins
from genelink.formats.source import STDIN, Reporter, Source, UnreadableError, open_input, refuse
from genelink.pipeline import MAX_TEXT_LENGTH

_DASH = Path("-")


class Reading(NamedTuple):
    """The options that say how to read a file."""

    format: str | None = None
    encoding: str | None = None
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None

    def source(self, stream: BinaryIO, path: Path, report: Reporter) -> Source:
        return Source(
            stream,
            STDIN if path == _DASH else str(path),
            report,
            MAX_TEXT_LENGTH,
            encoding=self.encoding,
            text_columns=self.text_columns,
            id_column=self.id_column,
            path=None if path == _DASH else path,
        )


class Inputs:
    """Checks every named file when it is made, so that a long run doesn't fail at the last one.

    A file in a folder that can't be read is reported and skipped, as a record is.
    """

    def __init__(
        self,
        texts: Sequence[str],
        paths: Sequence[Path],
        reading: Reading,
        pmids: Sequence[str] = (),
        pmcids: Sequence[str] = (),
        strict: bool = False,
        labels_needed: bool = False,
    ) -> None:
        if not (texts or paths or pmids or pmcids):
            if sys.stdin.isatty():
                raise UsageError("Nothing to annotate. Name a file, use --text, or pipe text in.")
            paths = [_DASH]
        if paths.count(_DASH) > 1:
            raise UsageError("Standard input (-) can be read only once.")
        self._texts, self._reading, self._labels_needed = texts, reading, labels_needed
        self._ids = {
            database: eutils.parse_ids(_listed(values, database), database)
            for database, values in ((eutils.PUBMED, pmids), (eutils.PMC, pmcids))
        }
        self.skipped = SkippedRecords(strict)
        self.count = 0
        self.deletions = 0
        self.bytes_read = 0
        self._named = set(paths)
        self.files = [file for path in without_brat_twins(paths) for file in self._expand(path)]
        self._statuses = [status for file in self.files if (status := _status(file))]

    @property
    def total_bytes(self) -> int | None:
        """None if there is a pipe or something to fetch, whose size is unknown."""
        regular = all(stat.S_ISREG(status.st_mode) for status in self._statuses)
        if regular and not any(self._ids.values()):
            return sum(status.st_size for status in self._statuses)
        return None

    def include(self, file: os.stat_result) -> bool:
        """Whether this is a regular file that is among the inputs."""
        same = (os.path.samestat(file, status) for status in self._statuses)
        return stat.S_ISREG(file.st_mode) and any(same)

    def format_of(self, file: Path) -> str:
        with open_input(file) as stream:
            format = self._reading.format or detect(self._reading.source(stream, file, refuse))
        return "bioc-json" if format == "json" and _holds_bioc(file) else format

    def leave_out(self, output: Path) -> None:
        """An earlier run's output may lie in an input folder, and is no input."""
        target = output.resolve()

        def is_output(file: Path) -> bool:
            real = file.resolve()
            return file not in self._named and target in (real, real.parent)

        if output.exists() and not any(target == path.resolve() for path in self._named):
            self.files = [file for file in self.files if not is_output(file)]
            self._statuses = [status for file in self.files if (status := _status(file))]

    def __iter__(self) -> Iterator[Document]:
        for document in self._documents():
            self.count += 1
            self.deletions += document.deleted
            if document.id is None:
                # Skipped records keep their numbers, so that the others still match the input.
                document.id = str(self.count + self.skipped.count)
            yield document

    def _documents(self) -> Iterator[Document]:
        yield from map(Document, self._texts)
        for file in self.files:
            try:
                yield from self._read(file)
            except UnreadableError as error:
                if file in self._named and not self.count:
                    raise
                self.skipped.report(error.record)
        if any(self._ids.values()):
            ncbi = eutils.EUtilities()
            for database, ids in self._ids.items():
                yield from ncbi.fetch(ids, database, self.skipped.report, MAX_TEXT_LENGTH)

    def _read(self, path: Path) -> Iterator[Document]:
        with nullcontext(sys.stdin.buffer) if path == _DASH else open_input(path) as stream:
            before, seekable = self.bytes_read, stream.seekable()
            source = self._reading.source(stream, path, self.skipped.report)
            for document in formats.read(source, self._reading.format):
                if seekable:
                    self.bytes_read = max(self.bytes_read, before + stream.tell())
                if self._labels_needed:
                    source.skip_misplaced(document)
                yield document

    def _expand(self, path: Path) -> list[Path]:
        if path == _DASH:
            return [path]
        if path.is_dir():
            if not (files := formats.files_in(path)):
                raise InputError(f"The folder {path} holds no file to annotate.")
            return files
        if path.is_file() or not path.exists():  # a pipe can be opened only once
            with open_input(path) as stream:
                source = self._reading.source(stream, path, lambda _: None)
                formats.read(source, self._reading.format)  # recognizes at once, and reads lazily
        return [path]


def _holds_bioc(file: Path) -> bool:
    first = next(formats.read_documents(file, report=lambda _: None), None)
    return first is not None and "bioc" in first.extras


def _status(path: Path) -> os.stat_result | None:
    if path == _DASH:
        return os.fstat(sys.stdin.fileno())
    return path.stat() if path.exists() else None


def _listed(values: Sequence[str], database: eutils.Database) -> Iterator[str]:
    """`@FILE` stands for the IDs in a list, or in a table's column of PMIDs or PMCIDs."""
    for value in values:
        if value.startswith("@"):
            cells = formats.read_column(
                value[1:], usual_names=(database.id_name, f"{database.name} id")
            )
            yield from (cell.value for cell in cells)
        else:
            yield value
