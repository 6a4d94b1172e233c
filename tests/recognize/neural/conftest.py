import pytest

from genelink.kb.store import GeneTable


@pytest.fixture(scope="session")
def shipped_table():
    return GeneTable()
