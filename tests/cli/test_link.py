import csv
import datetime

import openpyxl
import pytest


def rows(path, separator=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def test_a_pipe_gets_a_record_for_each_name(real):
    names = ["p53", "Zzqx17", "2-Sep"]
    known, unknown, date = real.records("link", *names, "--context", "mice", "--top", "1")
    [candidate] = known["candidates"]
    assert (known["name"], known["status"], candidate["id"]) == ("p53", "matched", 22059)
    assert (known["genes"][0]["id"], candidate["evidence"]["species_cue"]) == (22059, "mice")
    assert (unknown["status"], unknown["candidates"]) == ("unknown", [])
    assert (date["status"], date["basis"]) == ("ambiguous", "date")


def test_a_terminal_gets_a_table_with_the_evidence(real):
    shown = real.on_terminal("link", "Trp53", "[/zzq]\x07", "--context", "mice")
    assert "22059" in shown
    assert "exact:" in shown
    assert r"[/zzq]\x07" in shown
    assert "No gene matches this name." in shown


def test_a_workbook_is_reported_row_by_row(real, tmp_path):
    book = openpyxl.Workbook()
    cells = ["TP53", datetime.date(2019, 9, 2), "@Zzqx", 672, "TP53"]
    for row in (["Table S1"], ["Score", "Gene symbol"], *([0.5, cell] for cell in cells)):
        book.active.append(row)
    book.save(tmp_path / "old.xlsx")
    said = real("link", "old.xlsx", "-o", "new.csv").stderr
    assert [
        (r["row"], r["input"], r["status"], r["gene_id"]) for r in rows(tmp_path / "new.csv")
    ] == [
        ("3", "TP53", "matched", "7157"),
        ("4", "2019-09-02", "ambiguous", ""),
        ("5", "'@Zzqx", "unknown", ""),
        ("6", "672", "matched", "672"),
        ("7", "TP53", "matched", "7157"),
    ]
    assert "Homo sapiens" in said
    assert "3 matched, 1 ambiguous, 1 unknown. A spreadsheet seems" in said


def test_a_column_is_read_from_a_pipe(real, tmp_path):
    real("link", "--column", "hit", "--species", "rat", "-o", "out.tsv", input="n;hit\n1;TP53\n")
    assert [row["gene_id"] for row in rows(tmp_path / "out.tsv", "\t")] == ["24842"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.csv"], 1, "missing.csv: cannot be read"),
        (["list.csv", "TP53"], 2, "either names or one file"),
        (["list.csv", "-o", "list.csv"], 2, "would replace the input"),
        (["list.csv", "--column", "nothing"], 1, "no column called nothing"),
    ],
)
def test_mistakes_are_named(real, tmp_path, arguments, status, message):
    (tmp_path / "list.csv").write_text("gene\nTP53\n")
    assert message in real("link", *arguments, status=status).stderr
