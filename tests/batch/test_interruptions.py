"""Runs that are stopped, with real processes and signals."""

import errno
import os
import resource
import shutil
import signal

import psutil
import pytest

from genelink.batch.places import Place


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.kill, signal.SIGKILL, -9),
        (os.killpg, signal.SIGINT, 130),
        (os.kill, signal.SIGTERM, 143),
    ],
    ids=["SIGKILL", "Ctrl-C", "SIGTERM"],
)
def test_a_stopped_run_resumes_to_the_records_of_a_single_process(bench, send, number, status):
    bench.write_corpus()
    run = bench.start("--to", "parquet", "--workers", "2")
    bench.wait_until_held(workers=2, shards=4)
    children = psutil.Process(run.pid).children()
    assert "Another run is writing to" in bench.run("--to", "parquet", status=1)
    assert len(bench.unfinished()) == 2

    send(run.pid, number)
    bench.finish(run, status)
    bench.wait_until(lambda: all(map(has_ended, children)))
    assert len(bench.records()) == 4 * 1101
    assert number == signal.SIGKILL or not bench.unfinished()

    before = bench.shards()
    bench.release()
    assert "4 files done earlier, 2 to do" in bench.run("--to", "parquet")
    assert before.items() < bench.shards().items() and not bench.unfinished()
    assert bench.records() == bench.single_process_records("parquet")


def test_a_killed_worker_is_replaced_and_a_deadly_file_is_named(bench):
    bench.write_corpus(held=1)
    deadly = bench.write("deadly.jsonl", "die")
    run = bench.start("--workers", "2")
    [worker] = bench.wait_until_held(workers=1, shards=5)
    worker.kill()
    bench.release()
    assert "deadly.jsonl: each worker that took it died" in bench.finish(run, status=1)
    deadly.unlink()
    assert bench.records() == bench.single_process_records("jsonl") and not bench.unfinished()


def test_workers_share_the_documents_of_a_single_file(bench):
    bench.write("a.jsonl", *["hold"] * 3000)
    run = bench.start("--workers", "2")
    bench.wait_until_held(workers=2, shards=0)
    bench.release()
    bench.finish(run)
    assert bench.records() == bench.single_process_records("jsonl")


@pytest.mark.parametrize(("format", "workers"), [("jsonl", "2"), ("parquet", "1")])
def test_a_write_that_fails_ends_the_run_and_it_resumes(bench, format, workers):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    bench.write_corpus(held=0)
    run = bench.start("--to", format, "--workers", workers, preexec_fn=limit_files)
    assert f"Cannot write {bench.folder / 'out'}" in bench.finish(run, status=1)
    assert not bench.shards() and not bench.unfinished()
    bench.run("--to", format)
    assert bench.records() == bench.single_process_records(format)


def test_a_disk_that_fills_at_any_step_loses_and_doubles_nothing(bench, monkeypatch):
    """Each step of replacing a changed input's shard, and of adding one, fails in turn."""
    bench.write("a.jsonl", "old")
    bench.run(output="start/")
    bench.write("a.jsonl", "TP53")
    bench.write("b.jsonl", "EGFR")
    left = 0

    def failing(step):
        def run_step(*args):
            nonlocal left
            if (left := left - 1) == 0:
                raise OSError(errno.ENOSPC, "No space left on device")
            return step(*args)

        return run_step

    for name in ("create", "move_to", "remove"):
        monkeypatch.setattr(Place, name, failing(getattr(Place, name)))
    shutil.copytree("start", "out")
    bench.run()
    steps = -left
    assert steps > 10
    for step in range(1, steps + 1):
        shutil.rmtree("out")
        shutil.copytree("start", "out")
        left = step
        assert "No space left" in bench.run(status=1)
        assert bench.texts() in ([], ["old"], ["TP53"])
        bench.run()
        assert bench.texts() == ["TP53", "EGFR"]
