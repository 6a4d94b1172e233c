"""`genelink train` and `genelink reproduce`"""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from genelink.cli.messages import tell
from genelink.extras import needs_extra

Data = Annotated[
    Path,
    Option(
        envvar="GENELINK_DATA",
        metavar="FOLDER",
        help="The corpora and unlabelled text, laid out as docs/training.md describes.",
    ),
]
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
    data: Data,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="The bundle to write, for --bundle.")
    ],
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
    """Rebuild the bundle, or some of its parts. Run it again to resume."""
    with needs_extra("train", "Training"):
        from genelink.train.stages import PARTS, Build

    _show_progress()
    Build(data, work, output, sources, texts or (), seed).run(parts or PARTS)
    tell(f"Wrote the bundle to {output}. Use it with --bundle {output}.")


def reproduce(
    data: Data,
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="Where the tables and plots go.")
    ],
    experiments: Annotated[
        list[str] | None,
        Argument(
            metavar="[EXPERIMENT]...",
            help="ensemble (2005), dictionary or normalizer (2012). Default: all three.",
        ),
    ] = None,
    sources: Sources = None,
    work: Work = _WORK,
    seed: Seed = 0,
) -> None:
    """Train and score the two papers' systems, and write each table beside the paper's."""
    with needs_extra("train", "Reproducing the papers"):
        from genelink.train.reproduce.experiments import EXPERIMENTS, run_experiments
        from genelink.train.stages import Build

    _show_progress()
    build = Build(data, work, work / "bundle", sources, (), seed)
    for path in run_experiments(build, experiments or list(EXPERIMENTS), output):
        tell(f"Wrote {path}.")


def _show_progress() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    logger = logging.getLogger("genelink")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
