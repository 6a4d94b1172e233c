"""The work of a request. It runs alike in the server's own process and in a worker."""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, NamedTuple

from genelink import formats
from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.formats import OUTPUT_FORMATS, BadRecord, GeneFacts, Source, jsonl
from genelink.formats.source import MalformedError, refuse, twin_name
from genelink.formats.streams import read_chunks
from genelink.loading import Loader
from genelink.pipeline import Pipeline
from genelink.server.limits import Limits, too_large
from genelink.server.schemas import ANSWER_FORMATS, LinkOptions, Options
from genelink.view.review import Review

_NAME_COST = 1000
"""Linking a name takes about as long as annotating this many characters."""


class Answer(NamedTuple):
    content: bytes
    media_type: str = "application/json"
    skipped: int = 0


@dataclass
class AnnotateJob:
    options: Options
    records: list[dict[str, Any]] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)
    single: bool = False
    """Whether the answer is the record itself, and not a batch of one."""
    skipped: list[str] = field(default_factory=list)

    def is_short(self, body_bytes: int, limits: Limits) -> bool:
        """The papers' methods are slow, and a small packed file may hold any amount."""
        return (
            body_bytes <= limits.short_bytes
            and (self.options.recognizer, self.options.linker) == ("neural", "learned")
            and all(_is_plain(content) for _, content in self.files)
        )

    @property
    def settings(self) -> dict[str, Any]:
        chosen = ("species", "threshold", "guideline", "recognizer", "linker", "keep_spans")
        return {name: getattr(self.options, name) for name in chosen}

    def run(self, loader: Loader, limits: Limits) -> Answer:
        return self.answer(self.read(limits), loader)

    def answer(self, documents: list[Document], loader: Loader) -> Answer:
        pipeline = loader.pipeline(**self.settings)
        if self.options.to != "review":  # which annotates them at other thresholds
            documents = list(pipeline.pipe(documents))
        return self.write(documents, pipeline, loader)

    def read(self, limits: Limits) -> list[Document]:
        self._check_format()
        documents: list[Document] = []
        characters = 0
        for document in self._documents(limits):
            documents.append(document)
            characters += len(document.text)
            if characters > limits.characters:
                raise too_large(f"The request holds over {limits.characters:,} characters of text")
            self._check_count(len(documents), limits)
            if document.id is None:
                document.id = str(len(documents) + len(self.skipped))
        if self.skipped and not documents:
            raise InputError(f"No record could be read. {self.skipped[0]}")
        return documents

    def write(self, documents: Sequence[Document], pipeline: Pipeline, loader: Loader) -> Answer:
        options, provenance = self.options, pipeline.provenance
        annotator_at = partial(loader.pipeline, **self.settings)
        facts = GeneFacts(
            lambda: loader.table,
            xrefs=options.xrefs,
            orthologs=options.orthologs,
            annotator_at=annotator_at,
        )
        if kind := OUTPUT_FORMATS.get(options.to):
            stream = io.BytesIO()
            with formats.open_writer(stream, options.to, provenance, facts) as write:
                for document in documents:
                    write(document)
            return Answer(stream.getvalue(), kind.media_type, len(self.skipped))
        if options.to == "review":
            review = Review(loader.table, provenance, annotator_at)
            content = {"documents": list(review.describe(documents)), "skipped": self.skipped}
            content |= review.glossary()
        else:
            records = [formats.to_record(document, provenance, facts) for document in documents]
            content = records[0] if self.single else {"documents": records, "skipped": self.skipped}
        return Answer(json.dumps(content).encode(), skipped=len(self.skipped))

    def _check_format(self) -> None:
        options = self.options
        if options.to not in ANSWER_FORMATS:
            choices = ", ".join(ANSWER_FORMATS)
            raise UsageError(f"Unknown format {options.to!r}. Choose one of: {choices}.")
        kind = OUTPUT_FORMATS.get(options.to)
        if (options.xrefs or options.orthologs) and kind and not kind.takes_facts:
            raise UsageError(f"The {options.to} format has no place for xrefs or orthologs.")

    def _documents(self, limits: Limits) -> Iterator[Document]:
        if self.records:
            source = self._source("the request", b"", limits)
            for number, record in enumerate(self.records, 1):
                try:
                    yield self._with_sound_spans(jsonl.from_json(record, source), source)
                except MalformedError as error:
                    source.skip(number, str(error), "document")
        by_name = dict(self.files)
        for name, content in self.files:
            _check_unpacked_size(name, content, limits)
            source = self._source(name, content, limits)
            if (twin := twin_name(name)) and twin in by_name:  # a brat pair is read once
                if name.endswith(".ann"):
                    continue
                source.open_twin = partial(io.BytesIO, by_name[twin])
            for document in formats.read(source, self.options.from_format):
                yield self._with_sound_spans(document, source)

    def _with_sound_spans(self, document: Document, source: Source) -> Document:
        if self.options.keep_spans:
            source.skip_misplaced(document)
        return document

    def _source(self, name: str, content: bytes, limits: Limits) -> Source:
        def skip(record: BadRecord) -> None:
            self.skipped.append(str(record))
            self._check_count(len(self.skipped), limits)

        options, columns = self.options, self.options.text_column or ()
        return Source(
            io.BytesIO(content),
            name,
            refuse if options.strict else skip,
            limits.unpacked_bytes,  # `read` holds the text to its own limit, with a 413
            encoding=options.encoding or None,
            text_columns=(columns,) if isinstance(columns, str) else tuple(columns),
            id_column=options.id_column,
        )

    @staticmethod
    def _check_count(count: int, limits: Limits) -> None:
        if count > limits.documents:
            raise too_large(f"The request holds over {limits.documents:,} documents")


@dataclass
class LinkJob:
    options: LinkOptions
    names: list[str]
    single: bool

    @property
    def _cost(self) -> int:
        return len(self.names) * (_NAME_COST + len(self.options.context))

    def is_short(self, body_bytes: int, limits: Limits) -> bool:
        return self._cost <= limits.short_bytes and self.options.linker == "learned"

    def run(self, loader: Loader, limits: Limits) -> Answer:
        options = self.options
        if len(self.names) * len(options.context) > limits.characters:
            raise too_large(
                f"With a context each, the names hold over {limits.characters:,} characters"
            )
        pipeline = loader.pipeline(species=options.species, linker=options.linker)
        answers = [
            {
                "name": name,
                "candidates": list(
                    map(asdict, pipeline.link(name, options.context)[: options.top])
                ),
                "provenance": pipeline.provenance,
            }
            for name in self.names
        ]
        return Answer(json.dumps(answers[0] if self.single else {"names": answers}).encode())


Job = AnnotateJob | LinkJob


def _is_plain(content: bytes) -> bool:
    """Of the formats that pack their content, only PDF can pass for text."""
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return False
    return "\0" not in text and "%PDF" not in text and not text.startswith("BZh")


def _check_unpacked_size(name: str, content: bytes, limits: Limits) -> None:
    """Deeper layers of packing are left to the worker's limits on time and memory."""
    size = 0
    for chunk in read_chunks(Source(io.BytesIO(content), name).binary()):
        if (size := size + len(chunk)) > limits.unpacked_bytes:
            break
    if content.startswith(b"PK"):
        # The reader reports a damaged archive, and unpacks no more than a member declares.
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if size > limits.unpacked_bytes:
        raise too_large(f"{name} unpacks to over {limits.unpacked_bytes:,} bytes")
