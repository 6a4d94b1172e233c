"""`genelink train` and `genelink reproduce`"""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genelink import tuned
from genelink.cli import options
from genelink.cli.inputs import Inputs, Reading
from genelink.cli.messages import counted, tell
from genelink.errors import UsageError
from genelink.extras import needs_extra
from genelink.formats.output import open_output
from genelink.manifest import Source, check_replaceable, checksum

if TYPE_CHECKING:
    from genelink.train.finetune.tuning import Tuner

_DATA = Option(
    envvar="GENELINK_DATA",
    metavar="FOLDER",
    help="The corpora and unlabelled text, laid out as docs/training.md describes.",
)
Data = Annotated[Path, _DATA]
Work = Annotated[
    Path, Option(metavar="FOLDER", help="Where intermediate results are kept, to resume from.")
]
Sources = Annotated[
    Path | None,
    Option(metavar="FOLDER", help="The gene databases, in the layouts that `kb build` reads."),
]
Seed = Annotated[int, Option(min=0, metavar="N", help="The seed of every random choice.")]
_WORK = Path("genelink-work")


def train(
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="The model to write, for --model; or the bundle, for --bundle.",
        ),
    ],
    corpus: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE...", help="Fine-tune on these PubTator, BioC or brat files or folders."
        ),
    ] = None,
    gene_types: Annotated[
        str | None,
        Option(metavar="LIST", help="The corpus's label types for genes. Default: Gene."),
    ] = None,
    family_types: Annotated[
        str | None,
        Option(metavar="LIST", help="Its label types for families. Default: FamilyName."),
    ] = None,
    held_out: Annotated[
        float, Option(min=0, max=0.9, metavar="SHARE", help="The part of the corpus to score on.")
    ] = 0.1,
    epochs: Annotated[
        int | None,
        Option(
            min=1, metavar="N", help="Passes over the corpus. Default: 4, or more if it is small."
        ),
    ] = None,
    bundle: options.Bundle = None,
    kb: options.Kb = None,
    data: Annotated[Path | None, _DATA] = None,
    parts: Annotated[
        list[str] | None,
        Argument(
            metavar="[PART]...",
            help="genes, profiles, neural, learned, ensemble, dictionary or cosine. Default: all.",
        ),
    ] = None,
    sources: Sources = None,
    texts: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="More abstracts for the profiles, such as MEDLINE's files."),
    ] = None,
    work: Work = _WORK,
    seed: Seed = 0,
) -> None:
    """Fine-tune the models on your --corpus, or rebuild the bundle from --data.

    \b
    Examples:
      genelink train --corpus corrected.pubtator -o my-model
      genelink train --data corpora/ --sources sources/ -o my-bundle
    """
    if corpus:
        if sources or texts:
            raise UsageError(
                "--sources and --texts rebuild the bundle. Leave out --corpus for that."
            )
        # An option takes one value, so the rest of `--corpus *.xml` arrives as arguments.
        paths = [*corpus, *map(Path, parts or ())]
        check_replaceable(output, tuned.PART)
        with needs_extra("train", "Fine-tuning"):
            from genelink.train.finetune.corpus import LabelTypes
            from genelink.train.finetune.tuning import Tuner

        named = {"genes": gene_types, "families": family_types}
        types = LabelTypes(**{kind: _listed(names) for kind, names in named.items() if names})
        return _fine_tune(Tuner(bundle, kb, types, held_out, epochs, seed), paths, output)
    if data is None or gene_types or family_types or epochs or bundle or kb:
        raise UsageError("Name a --corpus to fine-tune on, or only --data to rebuild the bundle.")
    with needs_extra("train", "Training"):
        from genelink.train.stages import PARTS, Build

    _show_progress()
    Build(data, work, output, sources, texts or (), seed).run(parts or PARTS)
    return tell(f"Wrote the bundle to {output}. Use it with --bundle {output}.")


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


def _fine_tune(tuner: Tuner, paths: list[Path], output: Path) -> None:
    from genelink.cli import views

    inputs = Inputs([], paths, Reading(), labels_needed=True)
    documents = list(inputs)
    sources = [Source(file.name, "", "", checksum(file)) for file in inputs.files if file.is_file()]
    _show_progress()
    result = tuner.run(documents, sources, output)
    if "after" in result:
        rows = [
            [metric, when, *(f"{100 * value:.1f}" for value in result[when][metric].values())]
            for metric in result["after"]
            for when in ("before", "after")
        ]
        with open_output() as stream:
            console = views.open_console(stream)
            console.print(f"{counted(result['held_out_documents'], 'held-out document')}\n")
            views.show_table(console, ["Metric", "Model", "Precision", "Recall", "F1"], rows)
        if all(result["after"][m]["f1"] <= result["before"][m]["f1"] for m in result["after"]):
            tell("Fine-tuning gained nothing on the held-out documents. More labels may help.")
    else:
        tell("No document was held out, so the model is not scored.")
    tell(f"Wrote the model to {output}. Use it with --model {output}.")
    inputs.skipped.exit_if_any(f"Read {counted(len(documents), 'document')}")


def reproduce(
    data: Data,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Where the tables and plots go.")
    ],
    experiments: Annotated[
        list[str] | None,
        Argument(
            metavar="[EXPERIMENT]...",
            help="ensemble (2005), dictionary or normalizer (2012), default (the shipped models) "
            "or ablation (which retrains them). Default: the papers' three.",
        ),
    ] = None,
    sources: Sources = None,
    work: Work = _WORK,
    seed: Seed = 0,
) -> None:
    """Score the two papers' systems and the default one, beside the published figures.

    \b
    Examples:
      genelink reproduce normalizer --data corpora/ -o tables/
      genelink reproduce default --data corpora/ -o tables/
    """
    with needs_extra("train", "Reproducing the papers"):
        from genelink.train.reproduce.experiments import PAPERS, run_experiments
        from genelink.train.stages import Build

    _show_progress()
    build = Build(data, work, work / "bundle", sources, (), seed)
    for path in run_experiments(build, experiments or PAPERS, output):
        tell(f"Wrote {path}.")


def _show_progress() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logger = logging.getLogger("genelink")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
