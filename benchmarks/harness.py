"""What the benchmarks share: sampling abstracts, and measuring a process on one core (Linux)."""

import argparse
import json
import lzma
import os
import platform
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

GENELINK = [sys.executable, "-m", "genelink"]
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("GENELINK_DATA")
    parser.add_argument(
        "--data",
        type=Path,
        default=data,
        required=not data,
        help="the folder that holds text/abstracts-*.jsonl.xz (default: $GENELINK_DATA)",
    )
    parser.add_argument("--seed", type=int, default=0, help="chooses the abstracts")
    parser.add_argument("--repeats", type=int, default=3, help="the median run is reported")
    parser.add_argument("--recognizer", default="neural")
    parser.add_argument("--linker", default="learned")
    return parser


def pin_to_one_core():
    """Child processes inherit this. Returns a line that describes the machine."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    details = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in details if line.startswith("model name"))
    return f"One core of {next(models, platform.machine())}; Python {platform.python_version()}"


def measure(command):
    """Run a command to its end. Keep this process small: a child's peak starts from its size."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def median_run(runs):
    return sorted(runs)[len(runs) // 2]


def sample_abstracts(data, count, seed):
    """Distinct titles with their abstracts, drawn uniformly without holding the whole corpus."""
    chance, seen, sample = random.Random(seed), set(), []
    for path in sorted((data / "text").glob("abstracts-*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for record in map(json.loads, lines):
                if not record["abstract"] or hash(record["abstract"]) in seen:
                    continue
                seen.add(hash(record["abstract"]))
                text = f"{record['title'] or ''} {record['abstract']}".strip()
                if len(sample) < count:
                    sample.append(text)
                elif (place := chance.randrange(len(seen))) < count:
                    sample[place] = text
    if len(sample) < count:
        sys.exit(f"{data / 'text'} holds {len(sample)} distinct abstracts, fewer than {count}.")
    chance.shuffle(sample)
    return sample


def write_texts(path, texts):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps({"text": text}) + "\n" for text in texts)


def read_texts(path):
    with Path(path).open(encoding="utf-8") as lines:
        yield from (json.loads(line)["text"] for line in lines)


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells):
    print_row(*cells)
    print_row(*["---"] * len(cells))
