"""Turns one input file into one shard. Every way of running a batch calls this."""

from __future__ import annotations

import gc
import json
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, BinaryIO, NamedTuple

import genelink
from genelink import formats
from genelink.batch.folder import Receipt, ShardFolder, describe_changes
from genelink.batch.inputs import InputFile
from genelink.batch.places import Place
from genelink.document import Document
from genelink.errors import BundleError, GenelinkError
from genelink.formats import BadRecord, GeneFacts, Source
from genelink.formats.source import UnreadableError, refuse
from genelink.kb.store import GeneTable
from genelink.pipeline import MAX_TEXT_LENGTH, Pipeline

_MAX_MESSAGES = 1000
_SECONDS_BETWEEN_REPORTS = 0.5

Advance = Callable[[str, int, int], None]
"""Takes an input's name, and how many of its documents and bytes are done."""


@dataclass(frozen=True)
class Job:
    """All that a worker needs to know."""

    folder: ShardFolder
    settings: dict[str, Any]
    """The arguments of `genelink.load`."""
    provenance: dict[str, Any]
    """What those must give on every worker."""
    open_table: Callable[[], GeneTable]
    facts: dict[str, bool]
    """The keyword arguments of `GeneFacts`."""
    input_format: str | None
    reading: dict[str, Any]
    """The keyword arguments of `Source`."""
    strict: bool

    @property
    def recipe(self) -> dict[str, Any]:
        """All that determines the records, but for the inputs."""
        formats = {"from": self.input_format, "to": self.folder.format}
        return self.provenance | formats | self.reading | self.facts

    def open_facts(self) -> GeneFacts:
        return GeneFacts(self.open_table, annotator_at=self._pipeline_at, **self.facts)

    def _pipeline_at(self, threshold: float | None) -> Pipeline:
        settings: dict[str, Any] = {**self.settings, "threshold": threshold}
        return genelink.load(**settings)


class Annotator(NamedTuple):
    pipe: Callable[[Iterable[Document]], Iterator[Document]]
    facts: GeneFacts


class Finished(NamedTuple):
    file: InputFile
    receipt: Receipt
    unfinished: Place
    """Where the shard lies until it is published."""


class Failed(NamedTuple):
    """The file gets no shard, and the next run tries it again."""

    file: InputFile
    message: str
    crashed: bool = False
    """The fault may be genelink's or the machine's, and not the file's."""


Outcome = Finished | Failed


def make_shard(job: Job, file: InputFile, annotator: Annotator, advance: Advance) -> Outcome:
    """Raises for what would spoil every file, such as a full disk."""
    scratch = job.folder.scratch_file()
    with ExitStack() as unless_finished:
        unless_finished.callback(scratch.remove)
        try:
            receipt = _write(job, file, annotator, advance, scratch)
        except UnreadableError as error:
            if job.strict:
                raise
            return Failed(file, str(error))
        except GenelinkError:
            raise
        except OSError as error:
            cause = error.strerror or error
            raise GenelinkError(f"Cannot write {job.folder.shard(file.name)}: {cause}.") from error
        except Exception as error:  # one odd file must not end a night's run
            return Failed(file, f"{file.name}: annotating it failed with {error!r}.", crashed=True)
        unless_finished.pop_all()
    return Finished(file, receipt, scratch)


def _write(
    job: Job, file: InputFile, annotator: Annotator, advance: Advance, target: Place
) -> Receipt:
    reader, written, reported = _Reader(job, file), 0, time.monotonic()
    if not job.folder.has_room_for(file.name):
        raise UnreadableError(file.name, "its name is too long to name a shard. Shorten it.")
    try:
        # Taken first: if the file changes while it is read, the next run sees that it differs.
        checksum, stream = file.checksum(), file.places[0].open()
    except OSError as error:
        raise UnreadableError(file.name, f"cannot be read: {error.strerror or error}.") from error
    with stream, target.create() as output:
        format = job.folder.format
        with formats.open_writer(output, format, job.provenance, annotator.facts) as write:
            for written, document in enumerate(annotator.pipe(reader.documents(stream)), 1):
                write(document)
                if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                    reported = time.monotonic()
                    # The reader is a batch or more ahead of the writer.
                    advance(file.name, written, stream.tell() * written // reader.count)
        size = output.tell()
    if reader.skipped and not written:
        raise UnreadableError(file.name, f"no record could be read. First: {reader.messages[0]}")
    counts = (written - reader.deletions, reader.deletions, reader.skipped)
    return Receipt(file.size, file.stamp, checksum, size, *counts, reader.messages)


class _Reader:
    def __init__(self, job: Job, file: InputFile) -> None:
        self._job, self._file = job, file
        self.count = self.deletions = self.skipped = 0
        self.messages: list[str] = []

    def documents(self, stream: BinaryIO) -> Iterator[Document]:
        job, name, path = self._job, self._file.name, self._file.places[0].local
        report = refuse if job.strict else self._skip
        source = Source(stream, name, report, MAX_TEXT_LENGTH, path=path, **job.reading)
        for document in formats.read(source, job.input_format):
            self.count += 1
            self.deletions += document.deleted
            if document.id is None:
                document.id = f"{name}:{self.count + self.skipped}"
            if job.settings.get("keep_spans"):
                source.skip_misplaced(document)
            yield document

    def _skip(self, record: BadRecord) -> None:
        self.skipped += 1
        if len(self.messages) < _MAX_MESSAGES:
            self.messages.append(str(record))


# A Dask worker may run tasks in several threads, and serve one run after another.
_one_at_a_time = threading.Lock()
_loaded: dict[str, Annotator] = {}


def make_shard_in_worker(job: Job, file: InputFile, advance: Advance) -> Outcome:
    """As `make_shard`, with a pipeline that this process loads once."""
    key = json.dumps([job.settings, job.provenance, job.facts], default=str)
    with _one_at_a_time:
        if key not in _loaded:
            _loaded.clear()
            gc.collect()  # A pipeline has cycles, and would stay beside the next one.
            _loaded[key] = _load(job)
        return make_shard(job, file, _loaded[key], advance)


def _load(job: Job) -> Annotator:
    pipeline = genelink.load(**job.settings)
    if pipeline.provenance != job.provenance:
        raise BundleError(
            "A worker would give other answers than this command: "
            f"{describe_changes(pipeline.provenance, job.provenance)}. "
            "Give every worker the same genelink and the same bundle."
        )
    return Annotator(pipeline.pipe, job.open_facts())
