"""What the command says on standard error, and its exit statuses."""

from __future__ import annotations

import re
import sys

import typer

from genelink.formats import BadRecord
from genelink.formats.source import refuse

FAILED = 1
WRONG_USAGE = 2
SKIPPED_RECORDS = 3

# Controls but tab and newline, marks that reverse the direction of text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """A user's text with whatever a terminal would obey spelled out, as in `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tell(message: str) -> None:
    print(f"genelink: {printable(message)}", file=sys.stderr)


class SkippedRecords:
    """Reports each bad record as it is met, and ends the run with the status that says so."""

    def __init__(self, strict: bool = False) -> None:
        self.count, self._strict = 0, strict

    def report(self, record: BadRecord) -> None:
        if self._strict:
            refuse(record)
        self.count += 1
        tell(str(record))

    def exit_if_any(self, done: str = "Done") -> None:
        if self.count:
            tell(f"{done}, but skipped {counted(self.count, 'record')}.")
            raise typer.Exit(SKIPPED_RECORDS)
