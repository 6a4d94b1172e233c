"""Against a stand-in for NCBI on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest

from genelink import InputError, UsageError
from genelink.formats import eutils

ABSTRACT = (
    "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>{}</ArticleTitle>"
    "</Article></MedlineCitation></PubmedArticle>"
)
PAPER = (
    '<article><front><article-meta><article-id pub-id-type="pmc">{}</article-id></article-meta>'
    "</front><body><p>{}</p></body></article>"
)


class Handler(BaseHTTPRequestHandler):
    """Knows every ID but 404, sends 666 broken, and answers in reverse order."""

    def do_POST(self):
        fields = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append(fields | {"path": self.path, "time": self.server.now})
        record, root = (
            (PAPER, "pmc-articleset") if fields["db"] == "pmc" else (ABSTRACT, "PubmedArticleSet")
        )
        ids = [id for id in reversed(fields["id"].split(",")) if id != "404"]
        records = "".join(record.format(id, "<" if id == "666" else "Kras") for id in ids)
        failure = self.server.failures.pop(0) if self.server.failures else None
        status, body = failure or (200, f"<{root}>{records}</{root}>")
        self.send_response(status)
        if status == 429:
            self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def ncbi(monkeypatch):
    """Its clock moves only when the client sleeps."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.failures, server.now = [], [], 0.0

        def sleep(seconds):
            server.now += seconds

        monkeypatch.setattr(
            eutils, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: server.now)
        )
        monkeypatch.setenv("GENELINK_EUTILS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("NCBI_API_KEY", "NCBI_EMAIL"):
            monkeypatch.delenv(name, raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(ids, database=eutils.PUBMED):
    bad = []
    return [d.id for d in eutils.EUtilities().fetch(ids, database, bad.append)], list(map(str, bad))


@pytest.mark.parametrize(("key", "interval"), [(None, 1 / 3), ("abc", 1 / 10)])
def test_batches_keep_to_the_rate_and_the_order(ncbi, monkeypatch, key, interval):
    if key:
        monkeypatch.setenv("NCBI_API_KEY", key)
    ids = [str(n) for n in range(1000, 1450)]
    assert fetch(ids) == (ids, [])
    assert [r["id"].count(",") + 1 for r in ncbi.requests] == [200, 200, 50]
    assert [r["time"] for r in ncbi.requests] == pytest.approx([0, interval, 2 * interval])
    assert {(r["path"], r["tool"], r.get("api_key")) for r in ncbi.requests} == {
        ("/efetch.fcgi", "genelink", key)
    }


def test_each_id_that_does_not_come_back_is_named(ncbi):
    found, [missing, broken] = fetch(["pmc1, 404", "PMCID: PMC666 1"], eutils.PMC)
    assert (found, missing) == (["PMC1"], "PMCID PMC404: NCBI returned no such record.")
    assert broken.startswith("PMCID PMC666: record 666: broken XML")


def test_passing_failures_are_retried_after_a_wait(ncbi):
    ncbi.failures += [(429, ""), (502, ""), (200, "<PubmedArticleSet><Pubmed")]
    assert fetch(["1"]) == (["1"], [])
    assert [round(r["time"]) for r in ncbi.requests] == [0, 7, 8, 11]


def test_a_batch_that_keeps_failing_costs_only_its_ids(ncbi):
    ncbi.failures += [None, *[(500, "")] * 5]
    found, bad = fetch(map(str, range(1, 402)))
    assert (len(found), len(bad), found[-1]) == (201, 200, "401")
    assert bad[0] == "PMID 201: NCBI did not answer in 5 attempts: HTTP status 500."


@pytest.mark.parametrize(
    ("failures", "message"),
    [([(503, "")] * 5, "Cannot fetch"), ([(400, '{"error": "API key invalid"}')], "NCBI_API_KEY")],
)
def test_a_service_that_never_answers_ends_the_run(ncbi, monkeypatch, failures, message):
    monkeypatch.setenv("NCBI_API_KEY", "secret")
    ncbi.failures += failures
    with pytest.raises(InputError, match=message) as raised:
        fetch(["1"])
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("id", ["PMC12", "1&db=gene", "0", "TP53"])
def test_what_is_no_pmid_is_never_sent(ncbi, id):
    with pytest.raises(UsageError, match="no PMID"):
        fetch([id])
    assert ncbi.requests == []
