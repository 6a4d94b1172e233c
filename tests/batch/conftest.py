import json
import os
import runpy
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow.parquet
import pytest

import genelink
from genelink.cli import main

FAKE = Path(__file__).with_name("batch_fake.py")


class Bench:
    """A scratch folder with inputs in in/, and ways to run `genelink annotate` there."""

    fake = FAKE

    def __init__(self, folder, monkeypatch, capsys):
        self.folder, self._monkeypatch, self._capsys = folder, monkeypatch, capsys
        self.signals = folder / "signals"
        self.processes = []

    def write(self, name, *texts):
        """A JSON Lines input whose IDs are its name and a number."""
        records = ({"id": f"{name}#{n}", "text": text} for n, text in enumerate(texts))
        return self.write_raw(name, "".join(json.dumps(record) + "\n" for record in records))

    def write_raw(self, name, content):
        path = self.folder / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write_corpus(self, held=2):
        """Six files. The smallest come last, and `held` of them stop their worker halfway."""
        texts = [f"TP53 binds MDM2 in sample {n}." for n in range(1100)]
        for n in range(6):
            more = ["hold"] if n >= 6 - held else ["EGFR " * 20]
            self.write(f"{n}.jsonl", *texts, *more)

    def run(self, *args, status=0, source="in", output="out/", workers=1):
        """In this process. Returns what it said."""
        argv = ["genelink", "annotate", *source.split(), "-o", output, *args]
        self._monkeypatch.setattr(sys, "argv", argv + ["--workers", str(workers)] * bool(workers))
        with pytest.raises(SystemExit) as end:
            main()
        said = self._capsys.readouterr().err
        assert (end.value.code or 0) == status, said
        return said

    def start(self, *args, **options):
        return self.spawn(FAKE, "annotate", "in", "-o", "out/", *args, **options)

    def spawn(self, *args, **options):
        options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True} | options
        self.processes.append(subprocess.Popen([sys.executable, *args], **options))
        return self.processes[-1]

    def finish(self, process, status=0):
        said = process.communicate(timeout=120)[1]
        assert "Traceback" not in said
        assert process.returncode == status, said
        return said

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not (value := condition()):
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.02)
        return value

    def wait_until_held(self, workers, shards):
        """Returns the held processes."""
        self.wait_until(lambda: len(self.pids("held")) >= workers and len(self.shards()) >= shards)
        return [psutil.Process(pid) for pid in self.pids("held")]

    def release(self):
        (self.signals / "go").touch()

    def pids(self, kind):
        return [int(path.name.partition("-")[2]) for path in self.signals.glob(f"{kind}-*")]

    def shards(self, output="out"):
        """What a glob finds, hidden folders included, with the inode of each."""
        root = self.folder / output
        paths = sorted([*root.rglob("*.parquet"), *root.rglob("*.jsonl")])
        return {path.relative_to(root).as_posix(): path.stat().st_ino for path in paths}

    def records(self, output="out"):
        found = []
        for path in (self.folder / output / name for name in self.shards(output)):
            if path.suffix == ".parquet":
                found += pyarrow.parquet.read_table(path).to_pylist()
            else:
                found += map(json.loads, path.read_text().splitlines())
        return found

    def texts(self):
        return [record["text"] for record in self.records()]

    def unfinished(self):
        return list((self.folder / "out" / ".genelink" / "unfinished").iterdir())

    def single_process_records(self, format):
        """From one output file, by the code that makes no shards."""
        (self.folder / "single").mkdir()
        self.release()
        self.run(output=f"single/all.{format}")
        return self.records("single")


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    bench = Bench(tmp_path, monkeypatch, capsys)
    bench.signals.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIGNALS", str(bench.signals))
    monkeypatch.setattr(genelink, "load", genelink.load)  # to be put back afterwards
    monkeypatch.setattr(genelink, "load", runpy.run_path(str(FAKE))["load"])
    handler = signal.getsignal(signal.SIGTERM)
    yield bench
    signal.signal(signal.SIGTERM, handler)
    for process in bench.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
