"""The current view of PubMed, and the queries that docs/scale.md shows."""

import gzip
import re
from pathlib import Path

import duckdb
import pytest

DOCS = Path(__file__).parents[2] / "docs" / "scale.md"


def article(pmid, title, version=1):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
    )


def deletion(pmid, version=1):
    return f'<DeleteCitation><PMID Version="{version}">{pmid}</PMID></DeleteCitation>'


def write_pubmed(bench, name, *records):
    xml = f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>"
    bench.write_raw(f"{name}.xml.gz", gzip.compress(xml.encode()))


def open_views(folder):
    database = duckdb.connect(config={"threads": 2, "autoinstall_known_extensions": False})
    return database.execute(Path(folder, ".genelink", "views.sql").read_text())


@pytest.mark.parametrize("format", ["parquet", "jsonl"])
def test_the_latest_version_wins_and_deleted_records_are_gone(bench, format):
    write_pubmed(bench, "old/pubmed9", *(article(pmid, "first") for pmid in range(1, 10)))
    write_pubmed(
        bench,
        "new/pubmed10",
        *(article(2, "revised"), article(5, "early"), article(5, "late"), article(6, "brief")),
        *(article(pmid, "version 2", version=2) for pmid in (7, 8, 9)),
        *(deletion(pmid) for pmid in (3, 4, 6, 99)),
    )
    bench.write_raw("a/notes.txt", "no PMID")
    bench.write_raw("b/notes.txt", "no PMID")
    output = "it's [year=2026]/"
    bench.run("--to", format, output=output)
    # A later run, and a file that is finished before an older one is made again.
    later = [article(4, "restored"), article(7, "version 1 revised"), deletion(8, 2), deletion(9)]
    write_pubmed(bench, "new/pubmed11", *later)
    Path(output, "old", f"pubmed9.xml.gz.{format}").unlink()
    assert "6 deletions" in bench.run("--to", format, output=output)

    rows = open_views(output).execute("SELECT id, trim(text) FROM current_records ORDER BY id")
    assert rows.fetchall() == [
        ("1", "first"),
        ("2", "revised"),
        ("4", "restored"),
        ("5", "late"),
        ("7", "version 2"),
        ("8", "first"),
        ("9", "version 2"),
        ("notes", "no PMID"),
        ("notes", "no PMID"),
    ]


def test_a_format_without_deletions_says_so(bench):
    write_pubmed(bench, "pubmed1", article(1, "TP53"), deletion(2))
    assert "pubtator has no place for them" in bench.run("--to", "pubtator")


def test_the_queries_in_the_docs(bench):
    titles = [
        "TP53 binds MDM2. TP53 rises.",
        "TP53, MDM2 and EGFR",
        "TP53 and KRAS",
        "TP53",
        "KRAS",
    ]
    write_pubmed(bench, "pubmed1", *(article(n, title) for n, title in enumerate(titles, 1)))
    write_pubmed(bench, "pubmed2", article(3, "KRAS alone"), deletion(4))
    bench.run("--to", "parquet", output="shards/")
    database = open_views("shards")
    queries = re.findall(r"```sql\n(.*?)```", DOCS.read_text(encoding="utf-8"), re.DOTALL)
    papers, partners, export, direct = (database.execute(query).fetchall() for query in queries)
    assert papers == [("1", 2), ("2", 1)]
    assert partners == [(4193, "MDM2", 2), (1956, "EGFR", 1)]
    assert export == [(4,)]
    assert direct == [("1",), ("2",), ("3",), ("4",)]
