import gc
import subprocess
import sys

import pytest

from genelink.batch.processes import start_pool, submit
from genelink.memory import HAS_GLIBC, without_garbage_collection

FAULTS_OF_A_LATER_BATCH = """
import resource, sys
from genelink.memory import reuse_freed_memory

def batch():
    return [b"x" * 1_000_000 for _ in range(8)]

if sys.argv[1] == "reusing":
    reuse_freed_memory()
batch()
batch()
before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
batch()
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(not HAS_GLIBC, reason="The rule is glibc's.")
def test_a_batch_gets_the_pages_that_the_last_one_freed():
    plain, reusing = (
        int(subprocess.check_output([sys.executable, "-c", FAULTS_OF_A_LATER_BATCH, way]))
        for way in ("plain", "reusing")
    )
    assert reusing <= plain / 10


def test_workers_collect_garbage_rarely():
    with start_pool(1) as pool:
        assert submit(pool, gc.get_threshold).result()[0] >= 50_000


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_the_collector_is_left_as_it_was_even_by_a_failed_batch(switch):
    switch()
    was_enabled = gc.isenabled()
    try:
        with pytest.raises(ValueError, match="False"), without_garbage_collection():
            raise ValueError(gc.isenabled())
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()
