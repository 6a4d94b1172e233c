import httpx
import pytest


@pytest.fixture(scope="session")
def client(server):
    with httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client
