"""The options of `annotate` that concern what is read and written."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

ARTICLE = (
    "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>{}</ArticleTitle>"
    "</Article></MedlineCitation></PubmedArticle>\n"
)
UPDATE = (
    f"<PubmedArticleSet>\n{ARTICLE.format(1, 'TP53')}{ARTICLE.format(2, '<i>')}"
    "<DeleteCitation><PMID>3</PMID></DeleteCitation></PubmedArticleSet>"
)


def test_a_folder_goes_on_past_bad_records_and_wrong_files(fake, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.rtf").write_text("{\\rtf1 TP53}")
    (tmp_path / "in" / "b.xml.gz").write_bytes(gzip.compress(UPDATE.encode()))
    for _ in range(2):  # the second run must not read the first one's output
        result = fake("annotate", "in", "-o", "in/out.jsonl", status=3)
        records = map(json.loads, (tmp_path / "in" / "out.jsonl").read_text().splitlines())
        assert [(r["id"], r.get("deleted")) for r in records] == [("1", None), ("3", True)]
    assert "a.rtf: this is an RTF" in result.stderr
    assert "b.xml.gz, line 3: record 2: broken XML" in result.stderr
    assert "Annotated 1 document, but skipped 2 records." in result.stderr


def test_strict_stops_at_the_first_bad_record(fake, tmp_path):
    result = fake("annotate", "--strict", "-o", "out.jsonl", input=UPDATE, status=1)
    assert "standard input, line 3" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_format_with_no_place_for_deletions_says_so(fake):
    result = fake("annotate", "--to", "pubtator", input=UPDATE, status=3)
    assert "Left out 1 deletion" in result.stderr


def test_a_table_in_another_encoding_becomes_a_gene_list(fake, tmp_path):
    (tmp_path / "in").write_bytes("Ref;Note\nα;TP53\n".encode("cp1253"))
    reading = ["--text-column", "note", "--id-column", "ref", "--encoding", "cp1253"]
    fake("annotate", "in", *reading, "-o", "out.genes.tsv")
    row = (tmp_path / "out.genes.tsv").read_text("utf-8").splitlines()[1]
    assert row.split("\t") == ["α", "7157", "TP53", "9606", "human", "1", "0.99", "TP53", "TP53"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["in.csv", "-o", "in.csv"], "would lose"),
        ([".", "-o", ".", "--to", "brat"], "would lose"),
        (["in.csv", "--to", "pubtator", "--xrefs"], "no place for"),
        (["in.csv", "--encoding", "klingon"], "Unknown encoding"),
        (["--pmid", "TP53"], "no PMID"),
    ],
)
def test_wrong_usage_touches_no_input(fake, tmp_path, monkeypatch, args, message):
    monkeypatch.setenv("GENELINK_EUTILS_URL", "none")
    (tmp_path / "in.csv").write_text("id,text\n1,TP53\n")
    assert message in fake("annotate", *args, status=2).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["id,text\n1,TP53\n"]


def test_options_for_ones_own_data_are_passed_on_only_when_given(fake):
    [plain] = fake.records("annotate", "--text", "")
    [own] = fake.records("annotate", "--text", "", "--keep-spans")
    assert own["provenance"]["options"] == plain["provenance"]["options"] | {"keep_spans": True}
    assert not plain["provenance"]["options"].keys() & {"keep_spans", "kb", "model", "names"}


def test_a_span_that_cannot_be_kept_is_reported(fake):
    record = "1|t|TP53\n1\t1\t5\tTP53\tGene\n"
    fake("annotate", input=record)
    result = fake("annotate", "--keep-spans", input=record, status=3)
    assert "'TP53' is not the text at 1-5 of document 1" in result.stderr


class OnePaper(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            f"<PubmedArticleSet>{ARTICLE.format(7, 'TP53')}</PubmedArticleSet>".encode()
        )


def test_pmids_are_fetched_and_the_missing_named(fake, tmp_path, monkeypatch):
    (tmp_path / "ids.csv").write_text("Title,PMID\nA,7\nB,8\n")
    with HTTPServer(("127.0.0.1", 0), OnePaper) as server:
        monkeypatch.setenv("GENELINK_EUTILS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.handle_request, daemon=True).start()
        result = fake("annotate", "--pmid", "@ids.csv", status=3)
    assert json.loads(result.stdout)["mentions"][0]["text"] == "TP53"
    assert "PMID 8: NCBI returned no such record." in result.stderr
