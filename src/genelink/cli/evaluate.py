"""`genelink evaluate`"""

from __future__ import annotations

import json
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

from typer import Argument, Option

import genelink
from genelink import loading
from genelink.batch.workers import pipe
from genelink.cli import options
from genelink.cli.messages import SkippedRecords, counted, tell
from genelink.cli.progress import with_progress
from genelink.document import Document
from genelink.errors import UsageError
from genelink.formats import read_documents
from genelink.formats.output import open_output
from genelink.pipeline import MAX_TEXT_LENGTH

if TYPE_CHECKING:
    from genelink.evaluate.causes import OrthologGroup
    from genelink.evaluate.gold import GoldSet
    from genelink.kb.store import GeneTable


def evaluate(
    gold_path: Annotated[
        Path,
        Argument(
            metavar="GOLD",
            help="A PubTator or JSON Lines file with gene labels, or a BC2GM or BC2GN folder.",
        ),
    ],
    predictions: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Score this PubTator or JSON Lines file, and annotate nothing."
        ),
    ] = None,
    lexicon: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="For the ids metrics, set aside found genes that this file's first column lacks.",
        ),
    ] = None,
    errors: Annotated[
        Path | None, Option(metavar="FILE", help="Write every error here, as JSON Lines.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    species: options.Species = None,
    threshold: options.Threshold = None,
    guideline: options.Guideline = None,
    recognizer: options.Recognizer = "neural",
    linker: options.Linker = "learned",
    bundle: options.Bundle = None,
    keep_spans: options.KeepSpans = False,
    kb: options.Kb = None,
    model: options.Model = None,
    names: options.Names = None,
    workers: options.Workers = 1,
) -> None:
    """Score annotations against gold labels.

    As in those tasks, a BC2GM folder implies --guideline bc2gm, and a BC2GN folder implies
    --species human.

    \b
    Examples:
      genelink evaluate gold.pubtator
      genelink evaluate gold.pubtator --errors errors.jsonl
    """
    from genelink.evaluate import biocreative, report
    from genelink.evaluate.gold import count_misplaced, read_gold

    chosen = (species or None, threshold, guideline, recognizer, linker)
    own_data = {"keep_spans": keep_spans, "model": model, "names": names}
    if predictions and (
        chosen != (None, None, None, "neural", "learned") or any(own_data.values())
    ):
        raise UsageError("--predictions are scored as they are. Leave out the annotation options.")
    options.check_spares_inputs("--errors", errors, [gold_path, predictions, lexicon, names])
    skipped = SkippedRecords()
    gold = read_gold(gold_path, skipped.report, MAX_TEXT_LENGTH)
    known = biocreative.read_lexicon_ids(lexicon) if lexicon else None
    group = _ortholog_group(loading.open_table(kb, bundle))
    with ExitStack() as stack:
        error_list = stack.enter_context(open_output(errors)) if errors else None
        if predictions:
            found, provenance = _read_predictions(predictions, gold, skipped), None
        else:
            settings = {
                "species": species or ("human" if gold.task == "bc2gn" else None),
                "threshold": threshold,
                "guideline": guideline or ("bc2gm" if gold.task == "bc2gm" else "ncbi"),
                "recognizer": recognizer,
                "linker": linker,
                "bundle": bundle,
                **{name: value for name, value in {**own_data, "kb": kb}.items() if value},
            }
            found, provenance = _annotate(gold, settings, workers)
        mistakes = list(gold.errors(found, group, known))
        if error_list:
            error_list.writelines(json.dumps(report.describe_error(e)) + "\n" for e in mistakes)
    for side, documents in (("gold", gold.documents), ("predicted", found)):
        if dropped := count_misplaced(documents):
            tell(f"Dropped {counted(dropped, side + ' label')} whose offsets miss their text.")
    summary = {
        "documents": len(gold.documents),
        "metrics": {
            name: report.describe_score(s) for name, s in gold.scores(found, known).items()
        },
        "errors": dict(Counter(mistake.cause for mistake in mistakes).most_common()),
        "provenance": provenance,
    }
    with open_output() as stream:
        if as_json:
            stream.write(json.dumps(summary, indent=1) + "\n")
        else:
            _show(stream, summary)
    skipped.exit_if_any()


def _ortholog_group(table: GeneTable) -> OrthologGroup:
    return lambda gene: None if (row := table.row(gene)) is None else int(table.groups[row])


def _read_predictions(path: Path, gold: GoldSet, skipped: SkippedRecords) -> list[Document]:
    paired = gold.pair(read_documents(path, report=skipped.report, max_length=MAX_TEXT_LENGTH))
    if absent := sum(document is None for document in paired):
        tell(f"{path} lacks {counted(absent, 'gold document')}, whose genes count as missed.")
    return [found or blank for found, blank in zip(paired, gold.unlabelled(), strict=True)]


def _annotate(
    gold: GoldSet, settings: dict[str, Any], workers: int
) -> tuple[list[Document], dict[str, Any]]:
    pipeline = genelink.load(**settings)
    texts = gold.documents if pipeline.keep_spans else gold.unlabelled()
    with closing(pipe(pipeline, settings, texts, workers)) as documents:
        return list(with_progress(documents, len(gold.documents))), pipeline.provenance


def _show(stream: TextIO, summary: dict[str, Any]) -> None:
    from genelink.cli import views

    def percent(measure: dict[str, float]) -> str:
        value, low, high = (100 * measure[key] for key in ("value", "low", "high"))
        return f"{value:.1f} ({low:.1f}-{high:.1f})"

    console = views.open_console(stream)
    console.print(f"{counted(summary['documents'], 'document')}, with 95% intervals\n")
    rows = [
        [name]
        + [percent(score[measure]) for measure in ("precision", "recall", "f1")]
        + [f"{score['tp']}/{score['fp']}/{score['fn']}"]
        for name, score in summary["metrics"].items()
    ]
    views.show_table(console, ["Metric", "Precision", "Recall", "F1", "TP/FP/FN"], rows)
    if summary["errors"]:
        causes = [[cause, str(count)] for cause, count in summary["errors"].items()]
        views.show_table(console, ["Cause", "Errors"], causes)
