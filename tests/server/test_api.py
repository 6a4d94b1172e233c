import gzip
import io
import json
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import genelink
from genelink import formats

EXAMPLES = Path(__file__).parents[2] / "examples"
ABSTRACTS = (EXAMPLES / "abstracts.jsonl").read_bytes()
TEXT = "😀 The human TP53 gene and EGFR are mutated in patients."


def gene_ids(record):
    return [gene["id"] for mention in record["mentions"] for gene in mention["genes"]]


def test_a_text_gets_the_json_lines_record(client):
    nlp = genelink.load()
    expected = formats.to_record(nlp.annotate(genelink.Document(TEXT, "1")), nlp.provenance)
    assert client.post("/annotate", json={"text": TEXT}).json() == expected
    assert gene_ids(expected) == [7157, 1956]


@pytest.mark.parametrize("media_type", ["application/x-www-form-urlencoded", "application/JSON"])
def test_json_is_read_as_curl_sends_it(client, media_type):
    body = b"\xef\xbb\xbf" + json.dumps({"title": "TP53.", "abstract": TEXT, "pmid": 7}).encode()
    record = client.post("/annotate", content=body, headers={"Content-Type": media_type}).json()
    assert (record["id"], record["text"]) == ("7", f"TP53. {TEXT}")


def test_a_plain_form_is_read(client):
    answer = client.post("/annotate", data={"text": TEXT, "to": "PubTator"})
    assert answer.text.startswith(f"1|t|{TEXT}\n")


def test_an_empty_option_is_no_option(client):
    answer = client.post("/annotate?encoding=&from=text", content=TEXT)
    assert answer.json()["documents"][0]["text"] == TEXT


def test_a_batch_comes_back_whole_and_in_order(client):
    documents = client.post("/annotate", json={"texts": [TEXT, "", "No genes."]}).json()[
        "documents"
    ]
    assert [(d["id"], gene_ids(d)) for d in documents] == [
        ("1", [7157, 1956]),
        ("2", []),
        ("3", []),
    ]
    answer = client.post("/annotate", json={"documents": [{"id": "a", "text": TEXT, "year": 1}]})
    assert answer.json()["documents"][0]["year"] == 1


def test_options_come_from_the_query_or_the_body(client):
    mouse = client.post("/annotate?species=mouse&threshold=0", json={"text": "p53 is mutated."})
    assert gene_ids(mouse.json()) == [22059]
    spans = [{"start": 0, "end": 4, "text": "TP53"}]
    asked = {"text": "TP53 and EGFR.", "mentions": spans, "keep_spans": True, "xrefs": True}
    (mention,) = client.post("/annotate", json=asked).json()["mentions"]
    assert mention["genes"][0]["uniprot"] == ["P04637"]


def test_concurrent_requests_get_their_own_answers(client):
    asked = [
        {"text": f"Sample {n} lacks {name}.", "species": species}
        for n, name in enumerate(["TP53", "EGFR", "BRCA1"] * 4)
        for species in ("human", "mouse", "no such beast")
    ]

    def post(body):
        return client.post("/annotate", json=body).json()

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(post, asked)) == list(map(post, asked))


@pytest.mark.parametrize("format", formats.OUTPUT_FORMATS)
def test_every_output_format_is_served(client, format):
    answer = client.post("/annotate", data={"to": format}, files={"file": ("a.jsonl", ABSTRACTS)})
    assert answer.headers["content-type"].startswith(formats.OUTPUT_FORMATS[format].media_type)
    if not formats.OUTPUT_FORMATS[format].binary:
        assert "BRCA1" in answer.text
        return
    documents = formats.read(formats.Source(io.BytesIO(answer.content), "answer"))
    assert [bool(document.mentions) for document in documents] == [True] * 3


def test_a_packed_file_gets_the_same_answer_from_a_worker(client):
    plain = client.post("/annotate", content=ABSTRACTS, headers={"Content-Type": "text/plain"})
    packed = client.post("/annotate", files={"file": ("a.gz", gzip.compress(ABSTRACTS))})
    assert packed.json() == plain.json()
    assert len(plain.json()["documents"]) == 3


def test_a_bad_record_is_refused_unless_skipping_is_asked_for(client):
    files = {"file": ("a.jsonl", ABSTRACTS + b"{broken\n")}
    assert "a.jsonl, line 4" in client.post("/annotate", files=files).json()["detail"]
    answer = client.post("/annotate?strict=false", files=files)
    assert answer.headers["Genelink-Skipped"] == "1"
    assert (len(answer.json()["documents"]), len(answer.json()["skipped"])) == (3, 1)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "not JSON"),
        (b'{"text": "\xff"}', 400, "UTF-8"),
        (b"[" * 100_000, 400, "nested"),
        (b'{"documents": [{"text": "a", "x": %b}]}' % (b"[" * 400 + b"]" * 400), 400, "nested"),
        (b'["TP53"]', 422, "JSON object"),
        (b"{}", 422, '"text"'),
        (b'{"text": "a", "texts": []}', 422, "one of"),
        (b'{"text": 5}', 422, "text: Input should be a valid string"),
        (b'{"text": "a", "treshold": 1}', 422, "treshold: no such"),
        (b'{"text": "a", "threshold": 2}', 422, "threshold"),
        (b'{"text": "a", "species": "unicorn"}', 422, "Unknown species"),
        (b'{"text": "a", "linker": "x"}', 422, "Unknown linker"),
        (b'{"text": "a", "to": "docx"}', 422, "Unknown format"),
        (b'{"text": "a", "to": "pubtator", "xrefs": true}', 422, "no place"),
        (b'{"text": "a", "keep_spans": true, "mentions": [{"start": 0}]}', 422, "mentions.0.end"),
        (
            b'{"text": "a", "keep_spans": true, "mentions": [{"start": 0, "end": 1, "text": "b"}]}',
            422,
            "not the text",
        ),
        (b'{"documents": [{"text": "a"}, {"id": 1}]}', 422, "document 2"),
        (json.dumps({"texts": [""] * 10_001}).encode(), 413, "10,000 texts"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_is_told_the_cause(client, body, status, cause):
    answer = client.post("/annotate", content=body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(client):
    bomb = gzip.compress(b" " * 10_000_000) * 26
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as members:
        for number in range(26):
            members.writestr(f"{number}.txt", b" " * 10_000_000)
    for content in (bomb, archive.getvalue()):
        answer = client.post("/annotate", files={"file": ("small", content)})
        assert (answer.status_code, "unpacks to" in answer.text) == (413, True)


def test_names_are_linked(client):
    by_query = client.get("/link", params={"name": "p53", "species": "mouse", "top": 1}).json()
    assert [found["id"] for found in by_query["candidates"]] == [22059]
    assert by_query["candidates"][0]["evidence"]["matched_name"]
    asked = {"names": ["p53", ""], "species": "mouse", "top": 1}
    known, empty = client.post("/link", json=asked).json()["names"]
    assert (known, empty["candidates"]) == (by_query, [])
    assert client.post("/link", json={}).status_code == 422
    assert "name" in client.get("/link").json()["detail"]


def test_a_gene_is_described(client):
    gene = client.get("/genes/7157").json()
    assert (gene["symbol"], gene["species"]) == ("TP53", "Homo sapiens")
    assert 22059 in [ortholog["id"] for ortholog in gene["orthologs"]]
    assert [client.get(f"/genes/{id}").status_code for id in (0, 10**30, "x")] == [404, 404, 422]


def test_no_text_reaches_the_log(client, server):
    client.post("/annotate", json={"text": "Confidential TP53", "species": "Confidential"})
    client.get("/link?name=Confidential")
    form = {"Content-Type": "multipart/form-data; boundary=x"}
    assert client.post("/annotate", content=b"Confidential", headers=form).status_code == 400
    assert len(server.log.read_text().splitlines()) == 1


def test_a_port_in_use_is_named(server):
    command = [sys.executable, "-m", "genelink", "serve", "--port", server.url.rpartition(":")[2]]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Choose another with --port" in done.stderr) == (1, True)


def test_the_missing_extra_is_named():
    code = "import sys; sys.modules['fastapi'] = None; from genelink.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "serve"], capture_output=True, text=True)
    assert 'pip install "genelink[server]"' in done.stderr


def test_a_brat_pair_may_be_uploaded(client):
    files = [("file", ("a.ann", b"T1\tGene 0 4\tTP53\n")), ("file", ("a.txt", b"TP53 and KRAS"))]
    [record] = client.post("/annotate?keep_spans=true", files=files).json()["documents"]
    assert (record["id"], [m["text"] for m in record["mentions"]]) == ("a", ["TP53"])


def test_a_bare_text_is_read_in_its_charset_and_gets_a_number(client):
    headers = {"Content-Type": "text/plain; charset=ISO-8859-7"}
    answer = client.post("/annotate", content="TNF-α rose.".encode("iso-8859-7"), headers=headers)
    [record] = answer.json()["documents"]
    assert (record["id"], record["text"]) == ("1", "TNF-α rose.")
