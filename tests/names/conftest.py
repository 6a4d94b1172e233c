import pytest

from genelink.loading import Loader


@pytest.fixture(scope="session")
def loader():
    return Loader()
