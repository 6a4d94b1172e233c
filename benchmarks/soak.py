"""Run a batch over all the abstracts and paragraphs, and sample the memory of its processes."""

import json
import lzma
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

import harness
import psutil
import pyarrow.parquet

_RECORDS_IN_A_FILE = 10_000
_STRETCHES = 10


def split_corpus(data, folder, limit):
    """Files of one size, so that no worker sits idle at the end. Returns the number of records."""
    records = 0
    for path in (
        *harness.corpus_files(data, "abstracts"),
        *harness.corpus_files(data, "paragraphs"),
    ):
        with lzma.open(path) as file:
            lines = islice(file, limit)
            while part := list(islice(lines, _RECORDS_IN_A_FILE)):
                (folder / f"{records:07}.jsonl").write_bytes(b"".join(part))
                records += len(part)
    return records


@contextmanager
def dask_cluster(folder, workers):
    """As the docs start one, on loopback. Gives its address and the ID of the workers' parent."""
    file = Path(folder, "scheduler.json")
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as running:

        def start(*words):
            command = [sys.executable, "-m", "dask", *words, *shared, "--scheduler-file", file]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.terminate)
            return process

        scheduler = start("scheduler", "--port", "0")
        while not (file.exists() and file.read_text().endswith("}")):
            if scheduler.poll() is not None:
                raise SystemExit("`dask scheduler` did not start. Install the `cluster` extra.")
            time.sleep(0.1)
        nanny = start("worker", f"--nworkers={workers}", "--nthreads=1", "--memory-limit=0")
        yield json.loads(file.read_text())["address"], nanny.pid


def peak_of_children(pid):
    """In megabytes, since they started."""
    statuses = (Path(f"/proc/{child.pid}/status") for child in psutil.Process(pid).children())
    kibibytes = (status.read_text().partition("VmHWM:")[2].split()[0] for status in statuses)
    return max(map(int, kibibytes)) * 1024 / 1e6


def peaks(samples):
    """The largest of each column in each stretch of the run."""
    size = max(1, -(-len(samples) // _STRETCHES))
    stretches = (samples[start : start + size] for start in range(0, len(samples), size))
    return [[max(column) for column in zip(*rows, strict=True)] for rows in stretches]


def main():
    parser = harness.argument_parser(__doc__, "soak.json")
    parser.add_argument("--limit", type=int, help="records from each corpus file (default: all)")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--dask", action="store_true", help="use the workers of a Dask cluster")
    args = parser.parse_args()
    machine = harness.pin_to_one_core()
    harness.pin(args.workers)
    samples, nanny = [], None

    def sample(pid):
        with suppress(psutil.Error):
            workers = [memory.resident for memory in harness.memory_of_children(nanny or pid)]
            parent = psutil.Process(pid).memory_info().rss / 1e6
            samples.append((time.monotonic() - start, parent, max(workers, default=0)))

    with tempfile.TemporaryDirectory() as folder, ExitStack() as cluster:
        inputs, shards = Path(folder, "inputs"), Path(folder, "shards")
        inputs.mkdir()
        records = split_corpus(args.data, inputs, args.limit)
        options = ["--recognizer", args.recognizer, "--linker", args.linker, "--to", "parquet"]
        command = [*harness.GENELINK, "annotate", inputs, "-o", f"{shards}/", *options]
        if args.dask:
            address, nanny = cluster.enter_context(dask_cluster(folder, args.workers))
            command += ["--scheduler", address]
        else:
            command += ["--workers", str(args.workers)]
        start = time.monotonic()
        usage = harness.measure(command, sample)
        peak = max(usage.peak_megabytes, peak_of_children(nanny) if nanny else 0)
        files = shards.glob("*.parquet")
        written = sum(pyarrow.parquet.read_metadata(path).num_rows for path in files)
    if written != records:
        raise SystemExit(f"{records:,} records went in, and {written:,} came out.")

    print(f"{records:,} records in and out, in {usage.seconds:.0f} s on {args.workers} cores.\n")
    harness.print_header("Up to second", "Main process (MB)", "Largest worker (MB)")
    for row in (stretches := peaks(samples)):
        harness.print_row(*(f"{value:.0f}" for value in row))
    print(f"\nNo process went above {peak:.0f} MB.")
    harness.save(
        args.json,
        machine=machine,
        workers=args.workers,
        dask=args.dask,
        records=records,
        seconds=usage.seconds,
        peak_megabytes=peak,
        stretches=[dict(zip(("second", "main", "worker"), row, strict=True)) for row in stretches],
    )


if __name__ == "__main__":
    main()
