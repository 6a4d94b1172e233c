"""The output folder: its shards, and the hidden state that says what each was made from.

    NAME.parquet                    the shard of the input NAME
    .genelink/run                   the format version, and all that determines the records
    .genelink/receipts/NAME.receipt written just before the shard is moved into place
    .genelink/unfinished/           files being written

No name in the state ends as a shard's does, so no glob for shards finds one.
"""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

import filelock

from genelink.batch.places import Place
from genelink.errors import GenelinkError, UsageError
from genelink.formats import OUTPUT_FORMATS

FORMAT_VERSION = 1
STATE = ".genelink"
RUN = f"{STATE}/run"
_RECEIPT = ".receipt"
_MAX_NAME_BYTES = 255
_ELSEWHERE = "Write to another folder, or delete this one."


@dataclass(frozen=True)
class Receipt:
    """What a shard was made from, and what it holds."""

    input_size: int
    input_stamp: str | None
    input_sha256: str
    shard_size: int
    documents: int
    deletions: int
    skipped: int
    messages: list[str]
    """Where and why records were skipped: the first of them, if they are very many."""


@dataclass(frozen=True)
class ShardFolder:
    place: Place
    format: str

    @property
    def extension(self) -> str:
        return OUTPUT_FORMATS[self.format].extensions[0]

    def shard(self, name: str) -> Place:
        return self.place / f"{name}{self.extension}"

    def has_room_for(self, name: str) -> bool:
        size = len(os.fsencode(name.rpartition("/")[2]))
        return size + max(len(self.extension), len(_RECEIPT)) <= _MAX_NAME_BYTES

    def scratch_file(self) -> Place:
        return self._unfinished / secrets.token_hex(12)

    @contextmanager
    def open(self, recipe: Mapping[str, Any]) -> Iterator[None]:
        """Hold the folder for a run whose records follow from `recipe` and the inputs alone."""
        with ExitStack() as stack:
            if not (self.place / RUN).exists() and (strangers := self.shard_sizes()):
                raise UsageError(
                    f"{self.place} already holds {self.extension} files that no batch run is "
                    f"known to have written, such as {min(strangers)}{self.extension}. "
                    "Write to another folder."
                )
            self._unfinished.make_folder()
            if self.place.local:
                self._lock(stack)
            self._clear_unfinished()
            stack.callback(self._clear_unfinished)
            self._claim(json.loads(json.dumps(recipe)))
            yield

    def shard_sizes(self) -> dict[str, int]:
        """By the name of each shard's input."""
        return {
            name.removesuffix(self.extension): info["size"]
            for name, info in self.place.files().items()
            if name.endswith(self.extension)
        }

    def receipts(self) -> dict[str, Receipt]:
        """A damaged receipt counts as none, so its input is annotated again."""
        found = {}
        for name in self._receipts.files():
            with suppress(ValueError, TypeError):
                fields = json.loads((self._receipts / name).read())
                found[name.removesuffix(_RECEIPT)] = Receipt(**fields)
        return found

    def publish(self, name: str, receipt: Receipt, unfinished: Place) -> None:
        """A stop between the two steps leaves a receipt with no shard, which counts for nothing."""
        self.note(name, receipt)
        unfinished.move_to(self.shard(name))

    def note(self, name: str, receipt: Receipt) -> None:
        self.write(self._receipts / f"{name}{_RECEIPT}", _as_json(asdict(receipt)))

    def withdraw(self, name: str) -> None:
        self.shard(name).remove()
        (self._receipts / f"{name}{_RECEIPT}").remove()

    def write(self, target: Place, text: str) -> None:
        with (scratch := self.scratch_file()).create() as stream:
            stream.write(text.encode(errors="surrogateescape"))
        scratch.move_to(target)

    @property
    def _receipts(self) -> Place:
        return self.place / STATE / "receipts"

    @property
    def _unfinished(self) -> Place:
        return self.place / STATE / "unfinished"

    def _clear_unfinished(self) -> None:
        for name in self._unfinished.files():
            with suppress(OSError):  # a worker that outlived its run may still have it open
                (self._unfinished / name).remove()

    def _lock(self, stack: ExitStack) -> None:
        """The system releases the lock however its holder ends, so it is never stale."""
        try:
            stack.enter_context(filelock.FileLock((self.place / STATE / "lock").path, timeout=0))
        except filelock.Timeout as error:
            raise GenelinkError(
                f"Another run is writing to {self.place}. Wait for it to end, or stop it."
            ) from error

    def _claim(self, recipe: dict[str, Any]) -> None:
        earlier = self._earlier_recipe()
        if earlier == recipe:
            return
        if earlier is not None and self._receipts.files():
            raise UsageError(
                f"{self.place} holds shards that were made another way: "
                f"{describe_changes(earlier, recipe)}. {_ELSEWHERE}"
            )
        self.write(self.place / RUN, _as_json({"format_version": FORMAT_VERSION, "recipe": recipe}))

    def _earlier_recipe(self) -> dict[str, Any] | None:
        try:
            run = json.loads((self.place / RUN).read())
            if run["format_version"] != FORMAT_VERSION:
                raise GenelinkError(
                    f"{self.place} has format version {run['format_version']}, and this genelink "
                    f"resumes version {FORMAT_VERSION}. Use the genelink that wrote it, or write "
                    "to another folder."
                )
            return dict(run["recipe"])
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError) as error:
            raise GenelinkError(f"{self.place / RUN} is damaged. {_ELSEWHERE}") from error


def describe_changes(there: Mapping[str, Any], here: Mapping[str, Any]) -> str:
    return "; ".join(_changes(there, here))


def _changes(there: Mapping[str, Any], here: Mapping[str, Any]) -> Iterator[str]:
    for name in {**there, **here}:
        old, new = there.get(name), here.get(name)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _changes(old, new)
        elif old != new:
            yield f"{name} is {json.dumps(old)} there and {json.dumps(new)} here"


def _as_json(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, indent=1) + "\n"
