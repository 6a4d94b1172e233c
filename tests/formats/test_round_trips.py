"""What is written reads back, over any Unicode, and damaged files crash no parser."""

import io
import json
import os
import random
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, Gene, InputError, Mention, formats
from genelink.formats.passages import Part, join

ANY_TEXT = st.text(st.characters() | st.sampled_from('\ud800\r\n\t<&"|\0\ufeff'), min_size=1)
# What a format may have to replace, one character for one.
UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffd-\uffff]")
TP53 = Gene(7157, "TP53", 9606, 0.5)
FUZZ_RUNS = int(os.environ.get("GENELINK_FUZZ_RUNS", "150"))


@st.composite
def documents(draw):
    kinds = st.sampled_from(["title", "abstract", "paragraph"])
    document = join(
        draw(
            st.lists(st.builds(Part, ANY_TEXT, kinds, st.just("Results")), min_size=1, max_size=4)
        ),
        "1",
    )
    for passage in document.passages:
        edges = sorted(draw(st.sets(st.integers(passage.start, passage.end), max_size=4)))
        for start, end in pairwise(edges):
            document.mentions.append(Mention(start, end, document.text[start:end], genes=[TP53]))
    return document


def spans(document):
    return [(m.start, m.end, [gene.id for gene in m.genes]) for m in document.mentions]


def needs(format):
    if format == "parquet":
        pytest.importorskip("pyarrow")


@pytest.mark.parametrize(
    "format", ["jsonl", "parquet", "bioc-json", "bioc-xml", "pubtator", "brat"]
)
@given(documents())
def test_text_and_offsets_survive(read, write, format, document):
    needs(format)
    if format == "brat":  # it has no way to mark a line break
        document.mentions = [m for m in document.mentions if not set(m.text) & set("\r\n")]
    if format in ("jsonl", "bioc-json") and re.search(
        "[\ud800-\udbff][\udc00-\udfff]", document.text
    ):
        return  # two halves of a pair are one character to JSON
    [back], bad = read(write([document], format))
    assert UNWRITABLE.sub(" ", back.text) == UNWRITABLE.sub(" ", document.text)
    assert (spans(back), bad) == (spans(document), [])
    assert all(back.text[m.start : m.end] == m.text for m in back.mentions)
    if format not in ("pubtator", "brat"):
        assert (back.passages, back.title_end) == (document.passages, document.title_end)


@pytest.mark.parametrize("format", [name for name in formats.OUTPUT_FORMATS if name != "html"])
def test_a_deletion_is_kept_or_left_out_but_never_a_paper(read, write, format):
    needs(format)
    back, _ = read(write([Document("a b", "1"), Document("", "2", deleted=True)], format))
    deletions = [("2", True)] if formats.OUTPUT_FORMATS[format].keeps_deletions else []
    assert [(d.id, d.deleted) for d in back] == [("1", False), *deletions]


def test_parquet_holds_its_version_the_facts_and_a_users_fields(read, write):
    pq = pytest.importorskip("pyarrow.parquet")
    mention = Mention(0, 4, "TP53", genes=[TP53])
    document = Document("TP53", "1", [mention], extras={"fields": {"year": 2020, "deleted": "no"}})
    content = write([document] * 2500, "parquet", orthologs=True)
    table = pq.read_table(io.BytesIO(content))
    assert json.loads(table.schema.metadata[b"genelink"]) == {"version": "1", "format": 1}
    assert table["mentions"][0].as_py()[0]["genes"][0]["human_ortholog_id"] == [7157]
    assert read(content) == ([document] * 2500, [])


SEEDS = {
    "pubmed": """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">1</PMID>
        <Article><ArticleTitle>α<i>b</i></ArticleTitle><Abstract><AbstractText Label="A">c<mml:math>
        <mml:mfenced><mml:mi>d</mml:mi></mml:mfenced></mml:math></AbstractText></Abstract></Article>
        </MedlineCitation></PubmedArticle><DeleteCitation><PMID>2</PMID></DeleteCitation>
        </PubmedArticleSet>""",
    "jats": """<article><front><article-meta><title-group><article-title>α</article-title>
        </title-group></article-meta></front><body><sec><title>b</title><p>c<xref ref-type="bibr">1
        </xref><table><tr><td>d</td></tr></table></p></sec></body></article>""",
    "medline": "PMID- 1\nOWN - NLM\nTI  - α\n      b\nAB  - c\n\nPMID- 2\nTI  - d\n",
    "ris": "TY  - JOUR\nTI  - α\nAB  - b\nc\nER  - \nTY  - JOUR\nTI  - d\nER  - \n",
    "csv": 'Query\nPMID,Title,Abstract\n1,α,"b, ""c""\nd"\n2,e,f\n',
}
SPLICES = [b"", b"\0", b"\xff", b'"', b"<", b">", b"&", b"{", b"[", b"]", b"\n", b"\t", b",", b"-1"]
SPLICES += [b"null", b"[]", b"{}", b"9" * 30, b"<!--", b"<![CDATA[", b"\\ud800", b"1e999", b"<a/>"]


def damaged(seed, chance):
    tokens = re.findall(rb'<[^<>]*>|"[^"]*"|\w+|[\s\S]', seed)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens))
        tokens[at : at + chance.randint(0, 1)] = [chance.choice(chance.choice([SPLICES, tokens]))]
    whole = b"".join(tokens)
    return whole[: chance.randrange(len(whole))] if chance.random() < 0.1 else whole


def check_and_write(found, write):
    for document in found:
        assert all(document.text[m.start : m.end] == m.text for m in document.mentions)
        document.mentions = [Mention(m.start, m.end, m.text) for m in document.mentions]
    for output in ("jsonl", "pubtator", "bioc-xml", "bioc-json", "brat", "csv"):
        write(found, output)


@pytest.mark.parametrize(
    "format", [*SEEDS, "jsonl", "pubtator", "bioc-xml", "bioc-json", "brat", "parquet"]
)
def test_damage_crashes_no_parser(read, write, format):
    needs(format)
    labelled = "1|t|α Kras\n1|a|in cancer\n1\t2\t6\tKras\tGene\t5\n1\t10\t16\tcancer\tDisease\tD1\n"
    seed = SEEDS.get(format, "").encode() or write(
        read(f"{labelled}1\tBind\t5\tD1\n")[0] * 2, format
    )
    chance, readable = random.Random(0), 0
    for run in range(FUZZ_RUNS):
        stated = format if run % 2 else None
        try:
            found, _ = read(damaged(seed, chance), format=stated)
        except InputError:
            continue
        readable += bool(found)
        check_and_write(found, write)
    assert readable


def test_damaged_brat_labels_cost_no_text(tmp_path, write):
    seed = (
        b"T1\tGene 0 2;3 4\tKr s\nN1\tReference T1 Gene:5\tK\nR1\tIs Arg1:T1 Arg2:T1\n*\tEquiv T1\n"
    )
    (tmp_path / "a.txt").write_text("Kras")
    chance = random.Random(0)
    for _ in range(FUZZ_RUNS):
        (tmp_path / "a.ann").write_bytes(damaged(seed, chance))
        found = list(formats.read_documents(tmp_path, report=lambda _: None))
        assert [document.text for document in found] == ["Kras"]
        check_and_write(found, write)


@pytest.mark.parametrize("count", [100, 2000, 2101])
def test_parquet_keeps_every_row_at_the_edges_of_its_groups(read, write, count):
    pytest.importorskip("pyarrow")
    ids = [str(number) for number in range(count)]
    documents, bad = read(write([Document("Kras", id) for id in ids], "parquet"))
    assert ([document.id for document in documents], bad) == (ids, [])
