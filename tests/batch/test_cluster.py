"""A real Dask scheduler and its workers, on loopback."""

import gc
import json
import os
import socket
import subprocess

import dask
import distributed
import pytest

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stderr": subprocess.DEVNULL}


@pytest.fixture
def scheduler(bench, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(bench.folder))
    file = bench.folder / "scheduler.json"
    options = [*LOOPBACK, "--port", "0", "--scheduler-file", file]
    bench.spawn("-m", "distributed.cli.dask_scheduler", *options, **QUIET)
    bench.wait_until(lambda: file.exists() and file.read_text().endswith("}"))
    return json.loads(file.read_text())["address"]


def start_worker(bench, scheduler, **environment):
    """In another working folder than the command's, as on another machine."""
    options = [*LOOPBACK, "--nthreads", "1", "--no-nanny", "--preload", bench.fake]
    place = {"cwd": bench.signals, "env": os.environ | environment}
    return bench.spawn("-m", "distributed.cli.dask_worker", scheduler, *options, **place, **QUIET)


def test_a_cluster_that_loses_a_worker_gives_the_records_of_a_single_process(bench, scheduler):
    bench.write_corpus(held=2)
    workers = [start_worker(bench, scheduler) for _ in range(2)]
    run = bench.start("--to", "parquet", "--scheduler", scheduler)
    bench.wait_until_held(workers=2, shards=0)
    workers[0].kill()
    bench.release()
    assert "6,606 documents in 6 shards." in bench.finish(run)
    assert bench.records() == bench.single_process_records("parquet")
    assert not bench.unfinished()
    assert [(bench.signals / f"loads-{worker.pid}").read_text() for worker in workers] == ["x", "x"]


def test_a_worker_is_tuned_and_keeps_only_the_last_run_s_pipeline(bench, scheduler):
    def count_pipelines():
        return sum(type(each).__name__ == "Pipeline" for each in gc.get_objects())

    bench.write("a.jsonl", "TP53")
    start_worker(bench, scheduler)
    for output, species in (("out/", "human"), ("other/", "mouse")):
        bench.run("--scheduler", scheduler, "--species", species, output=output, workers=None)
    with distributed.Client(scheduler, set_as_default=False) as client:
        assert list(client.run(count_pipelines).values()) == [1]
        [(threshold, *_)] = client.run(gc.get_threshold).values()
    assert threshold >= 50_000


def test_a_worker_piles_up_no_profiles_of_a_shard(bench, scheduler):
    def stacks_added_by_a_sample(dask_worker):
        before = dask_worker.profile_recent["count"]
        dask_worker.trigger_profile()
        return dask_worker.profile_recent["count"] - before

    bench.write("a.jsonl", "hold")
    start_worker(bench, scheduler)
    run = bench.start("--scheduler", scheduler)
    bench.wait_until_held(workers=1, shards=0)
    with distributed.Client(scheduler, set_as_default=False) as client:
        assert list(client.run(stacks_added_by_a_sample).values()) == [0]
    bench.release()
    assert "1 document in 1 shard." in bench.finish(run)


def test_a_worker_with_another_bundle_refuses_and_a_lost_scheduler_is_told(bench, scheduler):
    bench.write("a.jsonl", "hold")
    start_worker(bench, scheduler, BUNDLE="two")
    said = bench.finish(bench.start("--scheduler", scheduler), status=1)
    assert 'bundle is "two" there and "one" here' in said and not bench.shards()

    run = bench.start("--scheduler", scheduler, env=os.environ | {"BUNDLE": "two"})
    bench.wait_until_held(workers=1, shards=0)
    bench.processes[0].terminate()
    assert "is gone" in bench.finish(run, status=1)


def test_a_scheduler_that_does_not_answer_is_named(bench):
    bench.write("a.jsonl", "TP53")
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        said = bench.run("--scheduler", address, workers=None, status=1)
    assert f"Cannot reach a Dask scheduler at {address}" in said
    said = bench.finish(bench.start("--scheduler", address.replace("tcp", "typo")), status=2)
    assert "is no scheduler's address" in said
