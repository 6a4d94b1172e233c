import os
from pathlib import Path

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
