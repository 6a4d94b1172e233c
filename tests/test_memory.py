import gc
import os
import platform
import subprocess
import sys

import pytest

from genelink.batch.processes import start_pool, submit
from genelink.memory import during_batch

needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="The rules are glibc's.")
UNDER_DASK = {"MALLOC_TRIM_THRESHOLD_": "65536"}

FAULTS_OF_A_LATER_BATCH = """
import resource
from genelink.memory import *

{setup}
for _ in range(3):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    [b"x" * 1_000_000 for _ in range(8)]
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""
BYTES_GIVEN_BACK_BY_A_BATCH = """
import psutil
from genelink import memory

memory.tune_process()
memory._SECONDS_BETWEEN_TRIMS = 0
blocks = [b"x" * 1_000_000 for _ in range(40)]
del blocks[::2]
with memory.during_batch():
    before = psutil.Process().memory_info().rss
print(before - psutil.Process().memory_info().rss)
"""


def printed(code, **environment):
    return int(subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment))


@needs_glibc
@pytest.mark.parametrize(
    ("setup", "environment"),
    [("hint_at_reuse()", {}), ("tune_process()", {}), ("tune_process()", UNDER_DASK)],
)
def test_a_batch_gets_the_pages_that_the_last_one_freed(setup, environment):
    plain = printed(FAULTS_OF_A_LATER_BATCH.format(setup=""), **environment)
    assert printed(FAULTS_OF_A_LATER_BATCH.format(setup=setup), **environment) <= plain / 10


@needs_glibc
def test_gaps_in_the_heap_go_back_to_the_system():
    assert printed(BYTES_GIVEN_BACK_BY_A_BATCH) > 10_000_000


def test_workers_are_tuned():
    with start_pool(1) as pool:
        assert submit(pool, gc.get_threshold).result()[0] >= 50_000
        assert submit(pool, os.getenv, "ARROW_DEFAULT_MEMORY_POOL").result() == "system"


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_collector_is_left_as_it_was_even_by_a_failed_batch(switch):
    switch()
    was_enabled = gc.isenabled()
    try:
        with pytest.raises(ValueError, match="False"), during_batch():
            raise ValueError(gc.isenabled())
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()
