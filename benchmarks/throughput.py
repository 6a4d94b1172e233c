"""Time genelink beside other systems: a process each, the same abstracts, the same run."""

import json
import tempfile
from importlib.metadata import version
from itertools import count
from pathlib import Path

import harness
from systems import BERT, GENELINK, GILDA, LEAN_GILDA, OGER, PAPERS, Systems

_FILES = 40
_PUBMED_RECORDS = 38_000_000


class Comparison:
    def __init__(self, args, folder):
        self.sizes = dict.fromkeys((GENELINK, GILDA, LEAN_GILDA, OGER), args.abstracts)
        self.sizes |= dict.fromkeys(PAPERS, min(args.papers_abstracts, args.abstracts))
        self.sizes[BERT] = min(args.bert_abstracts, args.abstracts)
        self.sizes = {name: size for name, size in self.sizes.items() if size}
        self._folder, self._repeats = folder, args.repeats
        self._outputs = (folder / f"output-{number}" for number in count())
        abstracts = harness.sample_abstracts(args.data, args.abstracts, args.seed)
        self.words = sum(len(text.split()) for text in abstracts) / len(abstracts)
        harness.write_texts(folder / "one.jsonl", abstracts[:1])
        for size in set(self.sizes.values()):
            (folder / str(size)).mkdir()
            for part in range(min(size, _FILES)):
                path = folder / str(size) / f"{part:02}.jsonl"
                harness.write_texts(path, abstracts[part:size:_FILES])
        del abstracts
        self.systems = Systems(args, folder)

    def first_answer(self, system):
        repeats = self._repeats if system in (GENELINK, GILDA) else 1
        command = self.systems.command(system, self._folder / "one.jsonl", next(self._outputs))
        return harness.median_run([harness.measure(command) for _ in range(repeats)]).seconds

    def run(self, system, cores=1):
        size, output, children = self.sizes[system], next(self._outputs), []
        command = self.systems.command(system, self._folder / str(size), output, cores)
        harness.pin(cores)
        usage = harness.measure(
            command, lambda pid: children.extend(harness.memory_of_children(pid))
        )
        harness.pin(1)
        documents, mentions = count_records(output)
        if documents != size:
            raise SystemExit(f"{system} wrote {documents} records for {size} abstracts.")
        return {
            "abstracts": size,
            "seconds": usage.seconds,
            "rate": size / usage.seconds,
            "cpu_share": usage.cpu_seconds / usage.seconds / cores,
            "peak_megabytes": usage.peak_megabytes,
            "mentions": mentions,
            "workers": children,
        }


def count_records(output):
    documents = mentions = 0
    for path in output.glob("*.jsonl") if output.is_dir() else [output]:
        with path.open(encoding="utf-8") as lines:
            for line in lines:
                documents += 1
                mentions += len(json.loads(line)["mentions"])
    return documents, mentions


def compare(comparison):
    harness.print_header(
        "System, on one core",
        "Abstracts",
        "Abstracts/s, whole process",
        "Abstracts/s, once started",
        "First answer (s)",
        "Peak memory (MB)",
        "CPU share",
        "Mentions",
    )
    runs = {system: [] for system in comparison.sizes}
    # A shared machine's speed drifts, so genelink runs before, between and after the two Gildas.
    first = (GENELINK, GILDA, GENELINK, LEAN_GILDA, GENELINK)
    for system in (*first, *(system for system in runs if system not in first)):
        runs[system].append(comparison.run(system))
    results = {}
    for system, own in runs.items():
        start = comparison.first_answer(system)
        result = results[system] = sorted(own, key=lambda run: run["rate"])[len(own) // 2]
        result["rates"] = [run["rate"] for run in own]
        del result["workers"]
        working = result["seconds"] - start
        result["first_answer"] = start
        result["started_rate"] = (result["abstracts"] - 1) / working if working > 0 else None
        harness.print_row(
            system,
            f"{result['abstracts']:,}",
            f"{result['rate']:,.1f}",
            f"{result['started_rate']:,.1f}" if result["started_rate"] else "too few to tell",
            f"{start:.2f}",
            f"{result['peak_megabytes']:.0f}",
            f"{result['cpu_share']:.0%}",
            f"{result['mentions']:,}",
        )
    return results


def on_two_cores(comparison):
    result = comparison.run(GENELINK, cores=2)
    samples = result.pop("workers")
    # As a run ends, the last worker shares with nobody: take a typical moment near the peak.
    large = [memory for memory in samples if memory.resident > 0.8 * result["peak_megabytes"]]
    shared = [memory.resident - memory.private for memory in large]
    return {**result, "shared_megabytes": harness.median_run(shared) if shared else None}


def print_ratios(results, two):
    ours, gilda, shared = results[GENELINK], results[GILDA], two["shared_megabytes"]
    print()
    harness.print_header("genelink", "Measured")
    for other in (GILDA, LEAN_GILDA, OGER):
        ratio = ours["rate"] / results[other]["rate"]
        harness.print_row(f"Abstracts a second on one core, against {other}", f"{ratio:.2f}x")
    harness.print_row(
        "Two cores against one",
        f"{two['rate'] / ours['rate']:.2f}x ({two['rate']:,.0f} a second, "
        f"CPU share {two['cpu_share']:.0%})",
    )
    harness.print_row(
        "Time to the first answer, against Gilda",
        f"{ours['first_answer'] / gilda['first_answer']:.2f}x",
    )
    harness.print_row(
        "Peak memory of one of two workers",
        f"{two['peak_megabytes']:.0f} MB" + (f", {shared:.0f} MB of it shared" if shared else ""),
    )
    harness.print_row(
        f"Projection: {_PUBMED_RECORDS:,} such abstracts on these two cores",
        f"{_PUBMED_RECORDS / two['rate'] / 3600:.1f} hours",
    )
    print(f"\ngenelink's runs: {', '.join(f'{rate:.0f}' for rate in ours['rates'])} a second.")
    print("A CPU share well under 100% means that other work had the cores: run it again.")


def main():
    parser = harness.argument_parser(__doc__, "throughput.json")
    parser.add_argument("--abstracts", type=int, default=20_000)
    parser.add_argument("--papers-abstracts", type=int, default=300, help="0 leaves them out")
    parser.add_argument("--bert-abstracts", type=int, default=30, help="0 leaves it out")
    args = parser.parse_args()
    machine = harness.pin_to_one_core()
    versions = {name: version(name) for name in ("gilda", "OGER")}
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(args, Path(folder))
        print(
            f"{machine}. Abstracts of {comparison.words:.0f} words on average (seed {args.seed})."
        )
        print(
            f"Gilda {versions['gilda']} and OGER {versions['OGER']} hold "
            f"{comparison.systems.names:,} human names, and {LEAN_GILDA} "
            f"{comparison.systems.fewer_names:,}.\n"
        )
        results = compare(comparison)
        two = on_two_cores(comparison)
    print_ratios(results, two)
    harness.save(
        args.json,
        machine=machine,
        seed=args.seed,
        versions=versions,
        systems=results,
        two_cores=two,
    )


if __name__ == "__main__":
    main()
