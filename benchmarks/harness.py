"""What the benchmarks share: sampling abstracts, measuring a process (Linux) and reporting."""

import argparse
import json
import lzma
import os
import platform
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

GENELINK = [sys.executable, "-m", "genelink"]
RESULTS = Path(__file__).with_name("results")
_CORES = sorted(os.sched_getaffinity(0))
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SECONDS_BETWEEN_SAMPLES = 1.0


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """The largest resident size of the process, or of any one of its children."""
    output: str


class Memory(NamedTuple):
    """A process's resident megabytes, and those of them that no other process shares."""

    resident: float
    private: float


def argument_parser(description, results=None):
    """`results` names the JSON file of a script that saves its figures."""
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
    if results:
        parser.add_argument("--json", type=Path, default=RESULTS / results, help="where to save")
    return parser


def pin(cores):
    """Child processes inherit this."""
    if len(_CORES) < cores:
        sys.exit(f"This benchmark needs {cores} cores.")
    os.sched_setaffinity(0, _CORES[-cores:])
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))


def pin_to_one_core():
    """Returns a line that describes the machine."""
    pin(1)
    details = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in details if line.startswith("model name"))
    return f"One core of {next(models, platform.machine())}; Python {platform.python_version()}"


def measure(command, watch=None):
    """Run a command to its end. `watch` is called with its process ID once a second.

    Keep this process small: a child's peak memory starts from its size.
    """
    finished = threading.Event()

    def keep_watch(pid):
        while watch and not finished.wait(_SECONDS_BETWEEN_SAMPLES):
            watch(pid)

    start = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as messages,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=messages, text=True) as process,
    ):
        threading.Thread(target=keep_watch, args=[process.pid], daemon=True).start()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
        finished.set()
        if process.returncode:
            messages.seek(0)
            words = " ".join(map(str, command))
            sys.exit(f"{messages.read()}{words} ended with status {process.returncode}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def memory_of_children(pid):
    import psutil

    found = []
    with suppress(psutil.Error):
        for child in psutil.Process(pid).children():
            memory = child.memory_full_info()
            found.append(Memory(memory.rss / 1e6, memory.uss / 1e6))
    return found


def median_run(runs):
    return sorted(runs)[len(runs) // 2]


def corpus_files(data, kind):
    return sorted((data / "text").glob(f"{kind}-*.jsonl.xz"))


def sample_abstracts(data, count, seed):
    """Distinct titles with their abstracts, drawn uniformly without holding the whole corpus."""
    chance, seen, sample = random.Random(seed), set(), []
    for path in corpus_files(data, "abstracts"):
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


def save(path, **results):
    version = measure([*GENELINK, "--version"]).output.strip()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"genelink": version, **results}, indent=1) + "\n", encoding="utf-8")
    print(f"\nSaved {path}.")
