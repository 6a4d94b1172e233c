import io

import pytest

from genelink import InputError
from genelink.formats import Source, read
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
        ('{\n "text": "Kras"\n}', "json"),
        ('[{"text": "Kras"}]', "json"),
        ('```json\n{\n "documents": []}', "json"),
        ('{"PubTator3": [{"id": "1"', "json"),
        ("%PDF-1.7\n", "pdf"),
        ("Saved today\n<?xml version='1.0'?><PubmedArticleSet>", "pubmed"),
        ("<article>\n<front>", "jats"),
        ("<collection><source/>", "bioc-xml"),
        ("Provider: a library\n\nTY  - JOUR\r\nTI  - Kras", "ris"),
        ("\nPMID- 123\nTI  - Kras", "medline"),
        ("PMID,Title,Authors\n1,Kras,Someone", "csv"),
        ('My search\n\n"Key";"Title"\n"1";"Kras"', "csv"),
        ("12345\tKras is active.\n12346\tSo is Myc.", "csv"),
        ("Paper,Finding\nA,Kras is active\nB,So is Myc", "csv"),
        ("1.\tKras is active.\n2.\tSo is Myc.\n3.\tAnd Raf1.", "text"),
        ("First, Kras\nthen, Myc\nlast, Raf1", "text"),
        ("Title,abstract and keywords were searched.\nKras was found.", "text"),
        ("Kras is active. " * 30 + "\nID\tText\n1\tMyc", "text"),
        ('[1] Kras\n{\n"a" b', "text"),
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
        (b"PK\x03\x04\x14", "ZIP"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image"),
        (bytes(range(128)), "binary"),
        (b"\xd0\xcf\x11\xe0", "Word or Excel"),
        ("{\\rtf1 Kras}", "RTF"),
        ("<!DOCTYPE html><article><body>Kras", "HTML"),
        ('<?xml version="1.0"?>\n<a/>', "XML"),
        ('\n<Citation Status="done">', "XML"),
        ("@article{key,\n title={Kras}}", "BibTeX"),
        ("%0 Journal Article\n%T Kras", "EndNote"),
        (">Kras mRNA\n" + "ACGT" * 15, "FASTA"),
        ("T1\tGene 0 4\tKras", "brat"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 11 else "",
)
def test_other_kinds_are_named(content, kind):
    with pytest.raises(InputError, match=kind):
        detect(source(content))


@pytest.mark.parametrize("content", ["", "Too many requests"])
def test_a_failed_download_is_not_prose(content):
    with pytest.raises(InputError, match=r"ends in \.xml"):
        detect(source(content, "pubmed.xml"))


@pytest.mark.parametrize("format", ["pubmed", "jats", "bioc-xml", "medline", "ris"])
def test_a_wrongly_stated_format_is_no_empty_success(format):
    with pytest.raises(InputError, match=f"no {format} record"):
        list(read(source("Kras is active."), format))


def test_plain_text_is_unaltered_but_for_its_byte_order_mark():
    [document] = read(source("\ufeffKras\r\n\r\n\tα\r", "notes/paper.txt"))
    assert (document.id, document.text) == ("paper", "Kras\r\n\r\n\tα\r")


def test_a_shells_pipe_lends_no_id():
    assert [document.id for document in read(source("Kras", "/dev/fd/63"))] == [None]


@pytest.mark.parametrize(("content", "line"), [(b"a\nb\0" + b" c" * 20, 2), (b"word\n" * 999, 21)])
def test_unusable_plain_text_is_reported(content, line):
    bad = []
    assert list(read(source(content, report=bad.append, max_length=100))) == []
    assert [record.line for record in bad] == [line]
