import os
import re
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data_dir():
    """The folder of corpora, which is not part of the repository."""
    folder = os.environ.get("GENELINK_DATA")
    if not folder:
        pytest.skip("needs the corpora: set GENELINK_DATA to their folder")
    if not Path(folder).is_dir():
        pytest.fail(f"GENELINK_DATA is {folder}, which is not a folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`genelink serve` on a free port of the loopback: its `url`, and the file of its `log`."""
    log = tmp_path_factory.mktemp("server") / "log"
    command = [sys.executable, "-m", "genelink", "serve", "--port", "0"]
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + 120
            while not (url := re.search(r"http://127\.0\.0\.1:\d+", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield SimpleNamespace(url=url[0], log=log)
        finally:
            process.terminate()
