"""`genelink annotate FOLDER -o OUTDIR/`"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

import typer

import genelink
from genelink import loading
from genelink.batch import local
from genelink.batch.folder import STATE, Receipt, ShardFolder
from genelink.batch.inputs import InputFile, list_inputs
from genelink.batch.places import Place
from genelink.batch.plan import MISSING_CHOICES, Plan, make_plan, some_of
from genelink.batch.processes import usable_cores
from genelink.batch.shard import Advance, Annotator, Failed, Job, Outcome, make_shard
from genelink.batch.views import FORMATS_WITH_VIEWS, VIEWS, write_views
from genelink.batch.workers import pipe
from genelink.cli import options
from genelink.cli.batch_progress import BatchProgress
from genelink.cli.inputs import Reading
from genelink.cli.messages import FAILED, SKIPPED_RECORDS, counted, tell
from genelink.cli.outputs import check_format_takes
from genelink.errors import UsageError
from genelink.formats import OUTPUT_FORMATS
from genelink.pipeline import Pipeline

_EARLIER_MESSAGES = 20


def run_batch(
    addresses: Sequence[str],
    output: str,
    format: str | None,
    reading: Reading,
    settings: dict[str, Any],
    *,
    facts: dict[str, bool],
    strict: bool,
    workers: int | None,
    scheduler: str | None,
    missing: str | None,
) -> None:
    """Make the shards that the output folder lacks."""
    if scheduler and workers:
        raise UsageError("--workers has no effect with --scheduler: the cluster has its own.")
    missing = options.choose("--missing choice", missing or "stop", MISSING_CHOICES)
    format = options.choose("--to format", format or "jsonl", OUTPUT_FORMATS)
    folder = ShardFolder(Place.of(output), format)
    files = list_inputs(addresses, folder.place)
    # A cluster's workers have working folders of their own.
    settings = {name: v.absolute() if isinstance(v, Path) else v for name, v in settings.items()}
    pipeline = genelink.load(**settings)
    open_table = partial(loading.open_table, settings.get("kb"), settings["bundle"])
    how = {name: value for name, value in reading._asdict().items() if name != "format"}
    job = Job(folder, settings, pipeline.provenance, open_table, facts, reading.format, how, strict)
    check_format_takes(format, job.open_facts())
    if format == "parquet":  # a missing extra is told before anything is written
        import_module("genelink.formats.parquet")

    with folder.open(job.recipe):
        plan = make_plan(files, folder, missing, strict)
        write_views(folder)
        _tell_plan(plan, missing)
        progress = BatchProgress({file.name: file.size for file in plan.pending})
        outcomes = _make_shards(job, plan.pending, pipeline, workers, scheduler, progress.advance)
        made, failures = _publish(outcomes, folder, progress)
    _conclude(folder, plan, made, failures, progress.seconds)


def _make_shards(
    job: Job,
    files: list[InputFile],
    pipeline: Pipeline,
    workers: int | None,
    scheduler: str | None,
    advance: Advance,
) -> Generator[Outcome, None, None]:
    workers = workers or usable_cores()
    if scheduler and files:
        from genelink.batch import cluster

        yield from cluster.make_shards(job, files, scheduler, advance, tell)
    elif 1 < workers <= len(files):
        yield from local.make_shards(job, files, workers, advance)
    else:  # With fewer files than workers, the workers share each file's documents.
        shared = partial(pipe, pipeline, job.settings, workers=workers)
        annotator = Annotator(shared, job.open_facts())
        yield from (make_shard(job, file, annotator, advance) for file in files)


def _publish(
    outcomes: Generator[Outcome, None, None], folder: ShardFolder, progress: BatchProgress
) -> tuple[list[Receipt], list[Failed]]:
    made, failures = [], []
    try:
        with closing(outcomes), progress.shown():
            for outcome in outcomes:
                if isinstance(outcome, Failed):
                    failures.append(outcome)
                    tell(outcome.message)
                    progress.finish(outcome.file.name, 0)
                    continue
                file, receipt, unfinished = outcome
                folder.publish(file.name, receipt, unfinished)
                made.append(receipt)
                for message in receipt.messages:
                    tell(message)
                if untold := receipt.skipped - len(receipt.messages):
                    tell(f"{file.name}: skipped {counted(untold, 'more record')}.")
                progress.finish(file.name, receipt.documents)
    except BaseException:
        tell(f"Stopped after {counted(len(made), 'file')}. The same command goes on from there.")
        raise
    return made, failures


def _tell_plan(plan: Plan, missing: str) -> None:
    if plan.changed:
        tell(f"These inputs changed, and are annotated again: {some_of(plan.changed)}.")
    if plan.lost:
        tell(f"The shards of these inputs were altered, and are made again: {some_of(plan.lost)}.")
    if plan.missing:
        fate = "kept" if missing == "keep" else "deleted"
        tell(f"These inputs are gone, and their shards are {fate}: {some_of(plan.missing)}.")
    if plan.done:
        tell(f"{counted(len(plan.done), 'file')} done earlier, {len(plan.pending):,} to do.")
    if skipped := sum(receipt.skipped for receipt in plan.done.values()):
        tell(f"Earlier runs skipped {counted(skipped, 'record')} (see {STATE}/receipts):")
        messages = (message for receipt in plan.done.values() for message in receipt.messages)
        for message in islice(messages, _EARLIER_MESSAGES):
            tell(message)


def _conclude(
    folder: ShardFolder, plan: Plan, made: list[Receipt], failures: list[Failed], seconds: float
) -> None:
    """The totals and the exit status are the folder's, however many runs it took."""
    receipts = [*plan.done.values(), *made]
    if new := sum(receipt.documents for receipt in made):
        tell(f"Annotated {counted(new, 'document')}, {new / seconds:,.0f} a second.")
    if deletions := sum(receipt.deletions for receipt in receipts):
        _tell_deletions(folder, counted(deletions, "deletion"))
    documents = sum(receipt.documents for receipt in receipts)
    skipped = sum(receipt.skipped for receipt in receipts)
    losses = [f"{counted(skipped, 'record')} skipped"] if skipped else []
    if failures:
        names = some_of(sorted(failure.file.name for failure in failures))
        losses.append(f"no shard for {counted(len(failures), 'file')} ({names})")
    tell(
        f"{folder.place} holds {counted(documents, 'document')} in "
        f"{counted(len(receipts), 'shard')}{', with ' if losses else ''}{' and '.join(losses)}."
    )
    if losses:
        failed = any(failure.crashed for failure in failures) or not (documents or deletions)
        raise typer.Exit(FAILED if failed else SKIPPED_RECORDS)


def _tell_deletions(folder: ShardFolder, deletions: str) -> None:
    if folder.format in FORMATS_WITH_VIEWS:
        advice = f"For the current records, read {folder.place / VIEWS} into DuckDB."
    elif OUTPUT_FORMATS[folder.format].keeps_deletions:
        advice = "They stand in the shards. Parquet and JSON Lines come with a current view."
    else:
        advice = f"{folder.format} has no place for them. For a current view, use --to parquet."
    tell(f"The inputs hold {deletions} of earlier records. {advice}")
