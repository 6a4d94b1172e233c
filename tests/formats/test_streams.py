"""Compression, archives, folders and encodings."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, InputError, UsageError, formats

TEXT = "Müller’s Kras – 5 µg"
LINES = "".join(f'{{"id": {n}, "text": "Kras {n**7}"}}\n' for n in range(3000)).encode()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_recognized_by_content(read, pack):
    [document], bad = read(pack(TEXT.encode("utf-16")), "notes.txt.gz")
    assert (document.id, document.text, bad) == ("notes", TEXT, [])


@pytest.mark.parametrize("extension", [".gz", ".bz2", ".xz", ".zst"])
def test_an_output_name_may_ask_for_compression(tmp_path, extension):
    path = tmp_path / f"out.jsonl{extension}"
    formats.write_documents([Document(TEXT, "1")], path)
    assert not path.read_bytes().startswith(b"{")
    assert [document.text for document in formats.read_documents(path)] == [TEXT]


def test_a_cut_download_gives_what_it_has_and_says_so(read):
    documents, [bad] = read(gzip.compress(LINES)[:-5000])
    assert [d.id for d in documents] == [str(n) for n in range(bad.line - 1)]
    assert len(documents) > 2000
    assert "cut short" in bad.reason


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("padding", [0, 65_534, 200_000])
def test_encodings_are_recognized_wherever_they_first_matter(read, encoding, padding):
    text = "a" * padding + TEXT
    [document], _ = read(text.encode(encoding), max_length=None)
    assert document.text == text


@given(st.text(st.characters(codec="utf-8", min_codepoint=32, exclude_characters="\ufeff")))
def test_any_utf8_is_read_as_utf8(read, text):
    [document], _ = read(f"Kras {text}", format="text")
    assert document.text == f"Kras {text}"


def test_a_damaged_byte_garbles_no_other_record(read):
    good = '{"text": "TNF-α"}\n'.encode()
    documents, [bad] = read(b'{"text": "\xff"}\n' + good + good)
    assert ([d.text for d in documents], bad.line) == (["TNF-α"] * 2, 1)


def test_an_encoding_may_be_stated(read):
    assert read("TNF-α".encode("cp1253"), encoding="cp1253")[0][0].text == "TNF-α"
    for wrong in ("klingon", "hex"):
        with pytest.raises(UsageError, match="Unknown encoding"):
            read("", encoding=wrong)


FILES = {"a.txt": b"Kras", "b.rtf": b"{\\rtf1", "c/d.gz": gzip.compress(b"Myc"), "e.md5": b"0f"}


def tar_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zip_of(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [zip_of, tar_of, lambda files: gzip.compress(tar_of(files))])
def test_an_archive_is_read_like_a_folder(read, pack):
    documents, [bad] = read(pack(FILES))
    assert [(d.id, d.text) for d in documents] == [("a", "Kras"), ("d", "Myc")]
    assert str(bad).startswith("in/b.rtf: this is an RTF")


def test_a_cut_archive_is_reported(read):
    documents, bad = read(tar_of({"a.txt": b"Kras", "b.txt": b"Myc " * 999})[:2000])
    assert [d.id for d in documents] == ["a"]
    assert "cut short" in bad[-1].reason


def test_a_word_file_is_no_archive_of_documents(read):
    with pytest.raises(InputError, match="Word"):
        read(zip_of({"[Content_Types].xml": "<Types/>", "word/document.xml": "<w/>"}))


def test_a_folder_is_read_in_order_and_its_wrong_files_reported(tmp_path):
    (tmp_path / "c").mkdir()
    (tmp_path / "c" / "loop").symlink_to(tmp_path)
    for name, content in (FILES | {".hidden": b"x"}).items():
        (tmp_path / name).write_bytes(content)
    bad = []
    assert [d.text for d in formats.read_documents(tmp_path, report=bad.append)] == ["Kras", "Myc"]
    assert [record.source for record in bad] == [str(tmp_path / "b.rtf")]
    with pytest.raises(InputError, match="RTF"):
        list(formats.read_documents(tmp_path))
