"""Against a mirror on the loopback interface."""

import gzip
import io
import json
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from genelink.errors import UsageError
from genelink.kb.build import build_table
from genelink.kb.download import Downloader, DownloadError
from genelink.kb.store import GeneTable
from genelink.kb.upstream import remotes

HGNC = "hgnc_complete_set.txt"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2]
        server.requests.append((self.path, self.headers["Range"]))
        fault = server.faults[name].pop(0) if server.faults.get(name) else None
        body = b"<html>Sign in</html>" if fault == "page" else server.files[name]
        body = body[:20] + body[20:][::-1] if fault == "damage" else body
        resumes = server.ranges and self.headers["If-Range"] == server.modified
        start = int(self.headers["Range"][6:-1]) if resumes else 0
        self.send_response(fault if isinstance(fault, int) else 206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Retry-After", "7")
        self.send_header("Last-Modified", server.modified)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : 30 if fault == "cut" else None])

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(sources, gene_info_text, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    taxdump = io.BytesIO()
    with tarfile.open(fileobj=taxdump, mode="w:gz") as archive:
        for name in ("names.dmp", "nodes.dmp", "entities.csv"):
            archive.add(sources / name, name)
    tables = {
        name: (sources / name).read_text() for name in ("gene2go", "gene2pubmed", "gene_orthologs")
    }
    tables |= dict.fromkeys(("gene_info", "Homo_sapiens.gene_info"), gene_info_text)
    tables["gene_history"] = "9606\t7157\t1\tOLDP53\t2020\n"
    tables["gene_summary"] = "9606\t7157\tRefSeq\tIt guards the genome.\n"
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {f"{name}.gz": gzip.compress(text.encode()) for name, text in tables.items()}
        server.files |= {name: (sources / name).read_bytes() for name in (HGNC, "cellosaurus.txt")}
        server.files |= {
            "taxdump.tar.gz": taxdump.getvalue(),
            "go-basic.obo": b"[Term]\nid: GO:1\n",
        }
        server.modified = "Tue, 03 Mar 2026 10:00:00 GMT"
        server.faults, server.requests, server.waits, server.ranges = {}, [], [], True
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(mirror, tmp_path):
    def run(taxa=(9606,)):
        said = []
        Downloader(tmp_path, mirror.url, said.append, mirror.waits.append).download(set(taxa))
        return said

    return run


def test_the_files_build_a_table_with_their_dates(download, mirror, tmp_path):
    download()
    build_table(tmp_path, tmp_path / "kb")
    table = GeneTable(tmp_path / "kb")
    assert (table.history.current(1), table.summary(table.row(7157))) == (
        7157,
        "It guards the genome.",
    )
    assert table.species("africanclawedfrog") == 8355
    assert {s.date for s in table.manifest.sources if s.licence} == {"2026-03-03"}
    assert not [*tmp_path.glob(".*"), *tmp_path.glob("entities.csv")]
    path = "/ftp.ncbi.nlm.nih.gov/gene/DATA/GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz"
    assert mirror.requests[0] == (path, None)


def test_a_species_with_no_file_of_its_own_comes_from_the_whole_gene_info(download, tmp_path):
    assert [r.file for r in remotes({9606, 63221}) if r.taxa] == ["gene_info.gz"]
    download([63221])
    build_table(tmp_path, tmp_path / "kb")
    assert 63221 in GeneTable(tmp_path / "kb").table_taxa


def test_only_changed_or_missing_files_are_fetched_again(download, mirror, tmp_path):
    download()
    (tmp_path / HGNC).unlink()
    assert [line.split()[1] for line in download() if line.startswith("Fetching")] == [HGNC]
    mirror.modified, mirror.files[HGNC] = "Wed, 04 Mar 2026 10:00:00 GMT", b"newer"
    download()
    assert (tmp_path / HGNC).read_bytes() == b"newer"


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_transfer_goes_on_where_it_stopped(download, mirror, tmp_path, ranges):
    mirror.faults[HGNC], mirror.ranges = ["cut"], ranges
    download()
    assert (tmp_path / HGNC).read_bytes() == mirror.files[HGNC]
    assert [asked for _, asked in mirror.requests if asked] == ["bytes=30-"]


def test_parts_of_two_versions_are_never_joined(download, mirror, tmp_path):
    mirror.faults[HGNC] = ["cut", 404]
    with pytest.raises(DownloadError):
        download()
    mirror.modified, mirror.files[HGNC] = "Wed, 04 Mar 2026 10:00:00 GMT", b"newer " * 20
    download()
    assert (tmp_path / HGNC).read_bytes() == mirror.files[HGNC]
    assert not list(tmp_path.glob(".*"))


def test_passing_faults_are_retried(download, mirror, tmp_path):
    mirror.faults["gene2go.gz"] = [503, "page", "damage", 429]
    download()
    assert (tmp_path / "gene2go.gz").read_bytes() == mirror.files["gene2go.gz"]
    assert mirror.waits == [7, 5, 15, 45]


@pytest.mark.parametrize("faults", [[404], ["page"] * 5])
def test_a_failure_spares_the_older_file_and_the_others(download, mirror, tmp_path, faults):
    download()
    mirror.modified, mirror.faults[HGNC] = "Wed, 04 Mar 2026 10:00:00 GMT", list(faults)
    with pytest.raises(DownloadError, match=f"Could not fetch {HGNC}\\."):
        download()
    assert (tmp_path / HGNC).read_bytes() == mirror.files[HGNC]
    dates = {e["name"]: e["date"] for e in json.loads((tmp_path / "sources.json").read_bytes())}
    assert (dates.pop(f"HGNC: {HGNC}"), set(dates.values())) == ("2026-03-03", {"2026-03-04"})
    assert len(mirror.waits) == len(faults) - 1


def test_an_unpacked_file_that_would_hide_the_new_one_is_named(download, tmp_path):
    (tmp_path / "gene2go").touch()
    with pytest.raises(UsageError, match="gene2go would be read instead"):
        download()


def test_the_command_downloads(mirror, tmp_path):
    options = ["--species", "human", "--mirror", mirror.url, "-o", tmp_path]
    subprocess.run([sys.executable, "-m", "genelink", "kb", "download", *options], check=True)
    assert (tmp_path / "Homo_sapiens.gene_info.gz").is_file()
