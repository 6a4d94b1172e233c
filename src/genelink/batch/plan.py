"""Compares the inputs with an output folder's receipts, to find what is left to do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from genelink.batch.folder import Receipt, ShardFolder
from genelink.batch.inputs import InputFile
from genelink.errors import InputError

MISSING_CHOICES = ("stop", "keep", "delete")


@dataclass
class Plan:
    pending: list[InputFile] = field(default_factory=list)
    """The largest first, so that the workers finish together."""
    done: dict[str, Receipt] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    """Inputs that differ from what their shards were made from."""
    lost: list[str] = field(default_factory=list)
    """Inputs whose shards were cut short or altered."""
    missing: list[str] = field(default_factory=list)
    """Inputs that have a shard and are gone."""


def make_plan(
    files: Sequence[InputFile], folder: ShardFolder, if_missing: str = "stop", strict: bool = False
) -> Plan:
    """Withdraws every shard that is out of date, so that none is read beside newer ones."""
    sizes, receipts, plan = folder.shard_sizes(), folder.receipts(), Plan()
    if strangers := sorted(sizes.keys() - receipts.keys() - {file.name for file in files}):
        raise InputError(
            f"{folder.place} holds files that no run is known to have written, and that would be "
            f"taken for shards: {some_of([name + folder.extension for name in strangers])}. "
            "Move them elsewhere."
        )
    plan.missing = sorted(sizes.keys() - {file.name for file in files if file.stamp})
    if plan.missing and if_missing == "stop":
        raise InputError(
            f"{folder.place} holds shards of files that are no longer among the inputs: "
            f"{some_of(plan.missing)}. If that is as it should be, add --missing keep to keep "
            "those shards, or --missing delete to delete them."
        )
    if if_missing == "keep":
        plan.done = {name: receipts[name] for name in plan.missing if name in receipts}
    for file in files:
        receipt = receipts.get(file.name) if file.name in sizes else None
        if not file.stamp and file.name in plan.done:
            continue
        if receipt is None or not file.stamp or (strict and receipt.skipped):
            plan.pending.append(file)
        elif not _is_unchanged(file, receipt):
            plan.pending.append(file)
            plan.changed.append(file.name)
        elif sizes[file.name] != receipt.shard_size:
            plan.pending.append(file)
            plan.lost.append(file.name)
        else:
            plan.done[file.name] = receipt
            if file.stamp != receipt.input_stamp:
                folder.note(file.name, replace(receipt, input_stamp=file.stamp))
    kept = {*plan.done, *(plan.missing if if_missing == "keep" else ())}
    for name in (sizes.keys() | receipts.keys()) - kept:
        folder.withdraw(name)
    plan.pending.sort(key=lambda file: -file.size)
    return plan


def _is_unchanged(file: InputFile, receipt: Receipt) -> bool:
    """A file that was only copied, moved or touched is known by its content."""
    if file.stamp == receipt.input_stamp:
        return True
    return file.size == receipt.input_size and file.checksum() == receipt.input_sha256


def some_of(names: Sequence[str], limit: int = 3) -> str:
    rest = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {rest:,} more" if rest > 0 else "")
