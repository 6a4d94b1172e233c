import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, Gene, InputError, Mention, formats
from genelink.formats.labels import one_line

EXPECTED = [("11", "Kras. It binds, so."), ("12", "Myc.")]
ROWS = [["PMID", "Title", "Abstract"], [11, "Kras.", "It binds, so."], [12.0, "Myc.", None]]
TP53, TRP53 = Gene(7157, "TP53", 9606, 0.5), Gene(22059, "Trp53", 10090, 0.75)


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def parquet(rows):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    saved = io.BytesIO()
    pq.write_table(
        pa.Table.from_pylist([dict(zip(rows[0], r, strict=True)) for r in rows[1:]]), saved
    )
    return saved.getvalue()


def texts(result):
    assert result[1] == []
    return [(document.id, document.text) for document in result[0]]


@pytest.mark.parametrize(
    "content",
    [
        'PMID,Title,Abstract\n11,Kras.,"It binds, so."\n12,Myc.,',
        "sep=;\r\npmid;TITLE;Abstract Note\r\n11;Kras.;It binds, so.\r\n;;\r\n12;Myc.;NA\r\n",
        '"Query","title"\n---\n\nDOI,Medline PMID,Title,Abstract\n'
        'x,11,Kras.,"It binds, so."\n,12.0,Myc.,',
        'Key,Title,Abstract,Extra\nA,Kras.,"It binds, so.",PMID: 11\nB,Myc.,,PMID: 12 PMCID: 3\n',
        "id\ttext\n11\tKras. It binds, so.\nid\ttext\n12\tMyc.\n",
        "11\tKras. It binds, so.\n12\tMyc.\n",
    ],
    ids=range(6),
)
def test_exports_need_no_options(read, content):
    assert texts(read(content, "in.csv")) == EXPECTED


def test_a_pmid_loses_its_thousands_marks_and_another_id_does_not(read):
    assert texts(read("PMID;Text\n30.922.926;Kras\n")) == [("30922926", "Kras")]
    assert texts(read("ID;Text\n1.100;Kras\n")) == [("1.100", "Kras")]


def test_workbooks_and_parquet(read):
    assert texts(read(workbook([["Notes"]], [["My papers"], [], *ROWS]))) == EXPECTED
    assert texts(read(parquet(ROWS))) == EXPECTED


def test_columns_may_be_named_or_numbered(read):
    table = "Ref,Aim,Finding\nA,Kras,Myc\nB,,Raf1\n"
    assert texts(read(table, text_columns=("finding",), id_column="Ref"))[0] == ("A", "Myc")
    assert texts(read(table, text_columns=("2", "3"))) == [(None, "Kras\n\nMyc"), (None, "Raf1")]
    assert texts(read('{"Aim": "Kras", "n": 4}', text_columns=("aim",), id_column="n")) == [
        ("4", "Kras")
    ]
    for options in (
        {},
        {"text_columns": ("Result",)},
        {"text_columns": ("Aim",), "id_column": "x"},
    ):
        with pytest.raises(InputError, match="columns are: Ref, Aim, Finding"):
            read(table, **options)


def test_a_single_column_is_not_split(read):
    assert texts(read('Abstract\nKras, Myc\n"Raf1, too"\n', "in.csv")) == [
        (None, "Kras, Myc"),
        (None, "Raf1, too"),
    ]


def test_tsv_may_leave_quotes_unescaped(read):
    assert texts(read('id\ttext\n1\t"Kras" binds\n2\t"Myc\n3\tRaf1\n'))[:2] == [
        ("1", '"Kras" binds'),
        ("2", '"Myc'),
    ]


@pytest.mark.parametrize("row", ['2,"Myc', "2,Myc, too", "2,M\0c", "2", '2,"a"b"'])
def test_a_bad_row_costs_only_itself(read, row):
    documents, [bad] = read(f'id,text\n1,Kras\n{row}\n3,"Raf1\nbinds"\n4,Mek1\n')
    assert ([d.id for d in documents], bad.line) == (["1", "3", "4"], 3)


def test_a_file_full_of_open_quotes_is_still_read_to_its_end(read):
    documents, bad = read("id,text\n" + '1,a","b\n' * 3000 + "2,Kras\n")
    assert ([d.id for d in documents], len(bad)) == (["2"], 3000)


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("TP53\n\n 1,4-GalT \n", None),
        ("Symbol\nTP53\n1,4-GalT\n", None),
        ("My list\nRank;Gene symbol;Symbol\n1;x;TP53\n2;y;1,4-GalT\n", None),
        ("n\tmine\n1\tTP53\n2\t1,4-GalT\n", "Mine"),
        ("1\tTP53\n2\t1,4-GalT\n", "2"),
        (workbook([["Symbol", "n"], ["TP53", 1], [None, 2], ["1,4-GalT"]]), None),
    ],
    ids=range(6),
)
def test_one_column(tmp_path, content, column):
    (tmp_path / "in").write_bytes(content if isinstance(content, bytes) else content.encode())
    cells = formats.read_column(tmp_path / "in", column, usual_names=["symbol"])
    assert [cell.value for cell in cells] == ["TP53", "1,4-GalT"]


def test_a_column_gives_rows_and_dates_and_is_never_guessed(tmp_path):
    (tmp_path / "in").write_bytes(workbook([["TP53"], [], [datetime.date(2024, 9, 2)]]))
    assert list(formats.read_column(tmp_path / "in")) == [(1, "TP53"), (3, "2024-09-02")]
    (tmp_path / "in").write_text("a,b\nTP53,MYC\n")
    with pytest.raises(InputError, match="several columns"):
        list(formats.read_column(tmp_path / "in"))


def cells(content, separator=","):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), delimiter=separator))


@pytest.fixture
def documents():
    mentions = [
        Mention(0, 3, "p53", genes=[TP53, TRP53]),
        Mention(4, 7, "Wnt", "FamilyName"),
        Mention(9, 13, "TP53", genes=[Gene(7157, "TP53", 9606, 0.875)]),
    ]
    return [Document("p53 Wnt\n\nTP53 rose", "1", mentions), Document("None", "2")]


def test_a_row_for_each_mention_and_gene(write, documents):
    rows = cells(write(documents, "tsv"), "\t")
    assert [(r["document_id"], r["start"], r["mention"], r["gene_id"]) for r in rows] == [
        ("1", "0", "p53", "7157"),
        ("1", "0", "p53", "22059"),
        ("1", "4", "Wnt", ""),
        ("1", "9", "TP53", "7157"),
        ("2", "", "", ""),
    ]


def test_a_gene_list_with_cross_references_and_orthologs(write, documents):
    human, mouse, none = cells(write(documents, "genes-csv", xrefs=True, orthologs=True))
    assert list(human.values()) == [
        *("1", "7157", "TP53", "9606", "Homo sapiens", "2", "0.875", "p53 | TP53", "TP53 rose"),
        *("HGNC:11998", "P04637;K7PPA8", "", "7157", "TP53"),
    ]
    assert (mouse["species"], mouse["human_ortholog_symbol"]) == ("Mus musculus", "TP53")
    assert (none["document_id"], none["gene_id"]) == ("2", "")


@pytest.mark.parametrize("format", ["csv", "tsv", "genes-csv"])
@given(st.text("=+-@'\"\t\r\n ;,a", min_size=1, max_size=5))
def test_no_cell_is_a_formula_and_our_tables_read_back(read, write, format, start):
    text = f"{start}1+1"
    document = Document(text, text, [Mention(0, len(text), text, genes=[TP53])])
    content = write([document], format)
    [row] = cells(content, "\t" if format == "tsv" else ",")
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values())
    assert texts(read(content)) == [(one_line(text).strip(), one_line(text.strip()))]


def test_a_cell_that_reads_like_a_heading_is_not_the_header(read):
    table = ",Title,Type\n0,Kras.,Article\n1,Myc.,Abstract\n2,Egfr.,Article\n"
    assert [text for _, text in texts(read(table, "in.csv"))] == ["Kras.", "Myc.", "Egfr."]


@pytest.mark.parametrize(
    "table",
    [
        '"","gene","type"\n"1","TP53","rna"\n"2","EGFR","protein"\n',
        "gene,kind,product\nTP53,rna,none\nEGFR,gene,protein\n",
        "Gene,my hits\n\nrank,gene,score\n1,TP53,2\n2,EGFR,1\n",
        "TP53, EGFR,\n",
    ],
)
def test_a_list_loses_no_name(table, tmp_path):
    (tmp_path / "in.csv").write_text(table)
    cells = formats.read_column(tmp_path / "in.csv", usual_names=["gene", "protein"])
    assert [cell.value for cell in cells] == ["TP53", "EGFR"]


@pytest.mark.parametrize("name", ["Abstract (English)", "Brief summary", "Body"])
def test_an_abstract_under_another_name_is_not_passed_over(read, name):
    table = f"PMID,Title,Has abstract,Antibody,{name}\n11,Kras.,yes,anti Kras,It binds.\n"
    assert texts(read(table, "in.csv")) == [("11", "Kras. It binds.")]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("PMID- 11\nTI  - Kras\n", "medline"),
        ('{"text": "Kras"}\n', "jsonl"),
        ("11|t|Kras\n11|a|\n", "pubtator"),
        ("<html>\n<td>Kras</td>\n", "HTML"),
    ],
)
def test_documents_are_not_read_as_a_list(content, kind, tmp_path):
    (tmp_path / "in.txt").write_text(content)
    with pytest.raises(InputError, match=kind):
        list(formats.read_column(tmp_path / "in.txt"))


def test_a_list_is_read_from_every_sheet_that_has_its_column(tmp_path):
    sheets = [["Legend"]], [["Gene", "FC"], ["Kras", 2]], [["FC", "Gene"], [-2, "Myc"]]
    (tmp_path / "in.xlsx").write_bytes(workbook(*sheets))
    cells = formats.read_column(tmp_path / "in.xlsx", usual_names=["gene"])
    assert list(cells) == [(2, "Kras"), (2, "Myc")]
