import gzip
import io
import lzma

import pytest

from genelink import InputError
from genelink.formats import Source, read, read_documents
from genelink.formats.detect import detect


def source(content, name="in", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return Source(io.BytesIO(data), name, **options)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('\ufeff\n  {"text": "a"}', "jsonl"),
        ('damaged\n{"text": "a"}', "jsonl"),
        ("# my export\n\n12|t|A title", "pubtator"),
        ("", "text"),
        ("[3H]thymidine uptake fell.", "text"),
        ("[Expression of p53 in the liver].", "text"),
        ("<i>Kras</i> is active.", "text"),
        ("<5% of cells were positive.", "text"),
        ("{beta}-catenin moved to the nucleus.", "text"),
        ("We searched by title, abstract, and keyword.", "text"),
        ("Title\nAbstract\nKras is active.", "text"),
        ("as told in the\ntext,\nKras is active.", "text"),
        ("Genotypes\nrs1042522|A|T|0.3", "text"),
        ("TP53\nBRCA1\nEGFR", "text"),
    ],
)
def test_formats_are_recognized_by_content(content, expected):
    assert detect(source(content, "misleading.txt")) == expected


def test_a_file_that_claims_a_format_is_not_taken_for_prose():
    assert detect(source("not a record", "in.JSONL")) == "jsonl"


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (gzip.compress(b"Kras", mtime=0), "gzip"),
        (lzma.compress(b"Kras"), "compressed"),
        (b"PK\x03\x04\x14", "ZIP"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("Kras is active.".encode("utf-16"), "UTF-16"),
        ("Kras is active.".encode("utf-16-be"), "UTF-16"),
        ('<?xml version="1.0"?>\n<a/>', "XML"),
        ('\n<Citation Status="done">', "XML"),
        ('{\n "text": "Kras"\n}', "JSON, but"),
        ('[{"text": "Kras"}]', "JSON, but"),
        ('{"id": "1", "passages": []}', "BioC"),
        ("Provider: a library\n\nTY  - JOUR\r\nTI  - Kras", "RIS"),
        ("\nPMID- 123\nTI  - Kras", "MEDLINE"),
        ("@article{key,\n title={Kras}}", "BibTeX"),
        ("PMID,Title,Authors\n1,Kras,Someone", "CSV"),
        ('My search\n\n"Key";"Title"\n"1";"Kras"', "CSV"),
        ("12345\tKras is active.\n12346\tSo is Myc.", "TSV"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 11 else "",
)
def test_other_kinds_are_named(content, kind):
    with pytest.raises(InputError, match=kind):
        detect(source(content))


def test_plain_text_is_unaltered_but_for_its_byte_order_mark():
    [document] = read(source("\ufeffKras\r\n\r\n\tα\r", "notes/paper.txt"))
    assert (document.id, document.text) == ("paper", "Kras\r\n\r\n\tα\r")


def test_a_shells_pipe_lends_no_id():
    assert [document.id for document in read(source("Kras", "/dev/fd/63"))] == [None]


@pytest.mark.parametrize(("content", "line"), [(b"a\ncaf\xe9", 2), (b"word\n" * 999, 21)])
def test_unusable_plain_text_is_reported(content, line):
    bad = []
    assert list(read(source(content, report=bad.append, max_length=100))) == []
    assert [record.line for record in bad] == [line]


def test_no_real_export_is_taken_for_prose(data_dir, tmp_path):
    paths = [
        path
        for path in (data_dir / "formats").glob("*/*")
        if path.name != "SOURCE.txt" and path.parent.name not in ("pubtator", "brat")
    ]
    assert paths
    for path in paths:
        (tmp_path / "nameless").write_bytes(path.read_bytes())
        with pytest.raises(InputError, match="doesn't read"):
            next(read_documents(tmp_path / "nameless"))
