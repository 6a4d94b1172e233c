"""The application in this process, with small limits and with workers that the test holds."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import anyio.to_process
import httpx
import pytest

from genelink.loading import Loader
from genelink.pipeline import Pipeline
from genelink.server import app
from genelink.server.jobs import AnnotateJob, Answer
from genelink.server.limits import Limits
from genelink.server.scheduler import run_together
from genelink.server.schemas import Options

pytestmark = pytest.mark.anyio
LIMITS = Limits(body_bytes=2000, short_bytes=500, characters=100, requests=3, long_requests=1)
SHORT, LONG = {"text": "TP53"}, {"text": "TP53 " * 200}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def loader():
    return Loader()


@pytest.fixture
def serving(monkeypatch, loader):
    monkeypatch.setattr(app, "Loader", lambda: loader)

    @asynccontextmanager
    async def serving(hosts=(), **changes):
        service = app.create_app(limits=replace(LIMITS, **changes), hosts=hosts)
        transport = httpx.ASGITransport(service)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            client.service = service
            yield client

    return serving


@pytest.fixture
def worker(monkeypatch):
    class Worker:
        started, may_finish, stopped = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def run_sync(*_, **__):
        Worker.started.set()
        try:
            await Worker.may_finish.wait()
        finally:
            Worker.stopped.set()
        return Answer(b"{}")

    monkeypatch.setattr(anyio.to_process, "run_sync", run_sync)
    return Worker


async def test_a_long_document_holds_up_only_other_long_ones(serving, worker):
    async with serving() as client:
        first = asyncio.create_task(client.post("/annotate", json=LONG))
        await worker.started.wait()
        assert (await client.post("/annotate", json=SHORT)).json()["text"] == "TP53"
        second = await client.post("/annotate", json=LONG)
        assert (second.status_code, second.headers["Retry-After"]) == (503, "1")
        worker.may_finish.set()
        assert (await first).status_code == 200
        assert (await client.post("/annotate", json=LONG)).status_code == 200


async def test_work_stops_at_the_time_limit(serving, worker):
    async with serving(work_seconds=0.01) as client:
        answer = await client.post("/annotate", json=LONG)
    assert (answer.status_code, worker.stopped.is_set()) == (413, True)


async def test_work_stops_when_the_client_leaves(serving, worker):
    request = [{"type": "http.request", "body": httpx.Request("POST", "/", json=LONG).content}]
    scope = {"type": "http", "method": "POST", "path": "/annotate", "query_string": b""}

    async def receive():
        if request:
            return request.pop()
        await worker.started.wait()
        return {"type": "http.disconnect"}

    async with serving() as client:
        await client.service({**scope, "headers": []}, receive, pytest.fail)
    await asyncio.wait_for(worker.stopped.wait(), 10)
    assert not worker.may_finish.is_set()


async def test_too_many_requests_get_503_while_health_answers(serving):
    arrived, release = asyncio.Semaphore(0), asyncio.Event()

    async def slow_body():
        arrived.release()
        await release.wait()
        yield b'{"text": ""}'

    async with serving() as client:
        held = [asyncio.create_task(client.post("/annotate", content=slow_body())) for _ in "abc"]
        for _ in held:
            await arrived.acquire()
        assert (await client.post("/annotate", json=SHORT)).status_code == 503
        assert (await client.get("/health")).json()["limits"]["requests"] == 3
        release.set()
        assert [answer.status_code for answer in await asyncio.gather(*held)] == [200] * 3


async def test_a_body_is_cut_off_while_it_streams(serving):
    sent = []

    async def endless():
        while True:
            sent.append(1000)
            yield b" " * 1000

    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    async with serving(body_seconds=0.2) as client:
        assert (await client.post("/annotate", content=endless())).status_code == 413
        assert sum(sent) == 3000
        declared = {"Content-Length": "2001"}
        assert (
            await client.post("/annotate", content=stalled(), headers=declared)
        ).status_code == 413
        assert (await client.post("/annotate", content=stalled())).status_code == 408
        answer = await client.post("/annotate", json={"texts": ["a" * 60] * 2})
        assert (answer.status_code, "100 characters" in answer.text) == (413, True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "Lab.Example:443", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.example", "Sec-Fetch-Site": "same-origin"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
async def test_other_sites_cannot_use_the_server(serving, headers, status):
    async with serving(hosts=["lab.example"]) as client:
        assert (await client.post("/annotate", json=SHORT, headers=headers)).status_code == status


async def test_a_fault_is_logged_without_the_text(serving, monkeypatch, caplog):
    def fail(self, texts):
        raise KeyError(next(iter(texts)).text)

    async with serving() as client:
        monkeypatch.setattr(Pipeline, "pipe", fail)
        answer = await client.post("/annotate", json={"text": "Confidential"})
    assert (answer.status_code, "KeyError" in caplog.text) == (500, True)
    assert "Confidential" not in caplog.text + answer.text


def test_a_job_that_fails_spares_the_rest_of_its_batch(loader, monkeypatch):
    pipe = Pipeline.pipe

    def fragile(self, texts):
        texts = list(texts)
        if any(document.text == "fatal" for document in texts):
            raise KeyError
        return pipe(self, texts)

    monkeypatch.setattr(Pipeline, "pipe", fragile)
    jobs = [AnnotateJob(Options(), [{"text": text}]) for text in ("TP53", "fatal", "EGFR")]
    first, second, third = run_together(jobs, loader, LIMITS)
    assert (b"TP53" in first.content, type(second), b"EGFR" in third.content) == (
        True,
        KeyError,
        True,
    )
