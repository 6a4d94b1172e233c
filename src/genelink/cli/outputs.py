"""Where a command line's documents go, in which format, and what must not be overwritten."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from genelink.cli import options
from genelink.cli.inputs import Inputs
from genelink.cli.messages import counted, tell
from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.formats import OUTPUT_FORMATS, GeneFacts, format_of, open_file_writer
from genelink.formats.output import STDOUT, is_stream, open_output
from genelink.formats.writing import Write, is_folder_output

OUTPUT_CHOICES = (*OUTPUT_FORMATS, "table")
_KEEP_THEIR_INPUT = ("jsonl", "pubtator", "bioc-xml", "bioc-json")


def check_format_takes(format: str, facts: GeneFacts) -> None:
    if facts.columns and not (format in OUTPUT_FORMATS and OUTPUT_FORMATS[format].takes_facts):
        raise UsageError(
            f"The {format} format has no place for --xrefs or --orthologs. "
            "Choose another, such as --to genes-tsv."
        )


def is_batch_output(output: str, format: str | None) -> bool:
    """A folder gets a shard for each input. brat's own files go straight into a local one."""
    is_folder = output.endswith(("/", os.sep)) or (output != "-" and Path(output).is_dir())
    if "://" in output and not is_folder:
        raise UsageError(f"A URL can only be a batch run's output folder. Write it as {output}/")
    return is_folder and (
        "://" in output or (format or format_of(Path(output)) or "").lower() != "brat"
    )


class Output:
    def __init__(self, path: Path, format: str | None, facts: GeneFacts) -> None:
        self.path, self.facts = path, facts
        self.on_terminal = path in (STDOUT, Path("/dev/stdout")) and sys.stdout.isatty()
        self.format = self._choose(format)
        kind = OUTPUT_FORMATS.get(self.format)
        if kind and kind.binary and self.on_terminal:
            raise UsageError(f"A terminal can't show {self.format}. Say where to write with -o.")
        check_format_takes(self.format, facts)

    @contextmanager
    def open(self, inputs: Inputs, provenance: Mapping[str, Any]) -> Iterator[Write]:
        """An error within leaves an older output as it was."""
        self._check_inputs_are_safe(inputs)
        with self._writer(provenance) as write:
            yield write
            self._check_nothing_is_lost(inputs)
        kind = OUTPUT_FORMATS.get(self.format)
        if inputs.deletions and kind and not kind.keeps_deletions:
            tell(
                f"Left out {counted(inputs.deletions, 'deletion')}, for which {self.format} has "
                "no place. JSON Lines, Parquet and BioC keep them."
            )

    def _choose(self, format: str | None) -> str:
        if format:
            return options.choose("--to format", format, OUTPUT_CHOICES)
        if by_name := format_of(self.path):
            return by_name
        if is_stream(self.path):
            return "table" if self.on_terminal else "jsonl"
        endings = ", ".join(kind.extensions[0] for kind in OUTPUT_FORMATS.values())
        raise UsageError(
            f"The name {self.path} doesn't say which format to write. "
            f"Add --to, or end it in one of: {endings}."
        )

    @contextmanager
    def _writer(self, provenance: Mapping[str, Any]) -> Iterator[Write]:
        if self.format in OUTPUT_FORMATS:
            with open_file_writer(self.path, self.format, provenance, self.facts) as write:
                yield _flushing(write) if is_stream(self.path) else write
            return
        from genelink.cli import views

        with open_output(self.path) as stream:
            console = views.open_console(stream)
            yield lambda document: views.show_document(console, document, self.facts.species)

    def _check_inputs_are_safe(self, inputs: Inputs) -> None:
        if is_stream(self.path):
            with suppress(OSError):
                target = os.fstat(sys.stdout.fileno()) if self.path == STDOUT else self.path.stat()
                if inputs.include(target):
                    raise UsageError(
                        "The output is redirected into an input. Use -o to replace it."
                    )
            return
        inputs.leave_out(self.path)
        replaced = self._replaced_input(inputs)
        if replaced and not (inputs.format_of(replaced) == self.format in _KEEP_THEIR_INPUT):
            raise UsageError(
                f"{self.path} is an input, and writing {self.format} there would lose some of "
                "what it holds. Write somewhere else."
            )

    def _replaced_input(self, inputs: Inputs) -> Path | None:
        if is_stream(self.path) or not self.path.exists():
            return None
        if is_folder_output(self.path, self.format):
            return next(
                (f for f in inputs.files if f.parent.resolve() == self.path.resolve()), None
            )
        return self.path if inputs.include(self.path.stat()) else None

    def _check_nothing_is_lost(self, inputs: Inputs) -> None:
        if not inputs.skipped.count:
            return
        if not inputs.count:
            raise InputError("No record could be read, so nothing was written.")
        if self._replaced_input(inputs):
            raise InputError(
                f"{self.path} is an input too, and was left as it is: replacing it would lose "
                f"{counted(inputs.skipped.count, 'skipped record')}. Write to another file."
            )


def _flushing(write: Write) -> Write:
    """The next program in a pipeline gets each document as soon as it is ready."""

    def write_through(document: Document) -> None:
        write(document)
        sys.stdout.flush()

    return write_through
