"""Time genelink beside Gilda: one core, a process each, the same abstracts, the same run."""

import json
import sys
import tempfile
from collections import defaultdict
from importlib.metadata import version
from pathlib import Path

import harness

CONTENDERS = [sys.executable, Path(__file__).with_name("contenders.py")]


def commands(args, terms, output):
    """Each system's command, less its last argument: the file of texts."""
    options = ["--recognizer", args.recognizer, "--linker", args.linker]
    return {
        f"Gilda {version('gilda')}": [*CONTENDERS, "gilda_annotate", terms],
        "genelink annotate": [*harness.GENELINK, "annotate", *options, "-o", output],
        "genelink pipe()": [*CONTENDERS, "genelink_pipe", args.recognizer, args.linker],
    }


def count_mentions(path):
    with path.open(encoding="utf-8") as lines:
        return sum(len(json.loads(line)["mentions"]) for line in lines)


def compare(args, folder):
    one, many, output = (folder / f"{name}.jsonl" for name in ("one", "many", "output"))
    abstracts = harness.sample_abstracts(args.data, args.abstracts, args.seed)
    harness.write_texts(one, abstracts[:1])
    harness.write_texts(many, abstracts)
    del abstracts
    terms = folder / "terms.tsv.gz"
    names = int(harness.measure([*CONTENDERS, "write_gilda_terms", terms]).output)
    print(f"{args.abstracts:,} abstracts (seed {args.seed}); Gilda holds {names:,} human names.")
    print(f"genelink uses --recognizer {args.recognizer} --linker {args.linker}.\n")

    starts, runs = defaultdict(list), defaultdict(list)
    for _ in range(args.repeats):  # in turns, so that a slow spell hits every system alike
        for system, command in commands(args, terms, output).items():
            starts[system].append(harness.measure([*command, one]))
            runs[system].append(harness.measure([*command, many]))

    harness.print_header(
        "System",
        "Abstracts/s, whole process",
        "Abstracts/s, once started",
        "First answer (s)",
        "Peak memory (MB)",
        "CPU share",
        "Mentions",
    )
    baseline = None
    for system in runs:
        start, run = harness.median_run(starts[system]), harness.median_run(runs[system])
        working = run.seconds - start.seconds
        started = (args.abstracts - 1) / working if working > 0 else float("nan")
        rates = (args.abstracts / run.seconds, started)
        baseline = baseline or rates
        harness.print_row(
            system,
            *(f"{r:.0f} ({r / base:.2f}x)" for r, base in zip(rates, baseline, strict=True)),
            f"{start.seconds:.2f}",
            f"{max(each.peak_megabytes for each in runs[system]):.0f}",
            f"{run.cpu_seconds / run.seconds:.0%}",
            f"{int(run.output) if run.output else count_mentions(output):,}",
        )
    print("\nA CPU share well under 100% means that other work had the core: run it again.")


def main():
    parser = harness.argument_parser(__doc__)
    parser.add_argument("--abstracts", type=int, default=5000)
    args = parser.parse_args()
    print(harness.pin_to_one_core())
    with tempfile.TemporaryDirectory() as folder:
        compare(args, Path(folder))


if __name__ == "__main__":
    main()
