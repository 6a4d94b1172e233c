import pytest


def article(pmid, title="Kras", abstract=""):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle>{abstract and f'<Abstract>{abstract}</Abstract>'}"
        "</Article></MedlineCitation></PubmedArticle>\n"
    )


def file(*records, doctype=""):
    return f"{doctype}<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>\n"


def test_sections_markup_and_mathml_keep_their_text(read):
    abstract = (
        '<AbstractText Label="AIM">p27<sup>Kip1</sup> &amp; <i>Kras</i>.</AbstractText>'
        '<AbstractText Label="UNLABELLED">Then <mml:math>\n <mml:msub>\n <mml:mi>PLA</mml:mi>\n'
        "<mml:mn>2</mml:mn> </mml:msub></mml:math> rose.</AbstractText>"
        "<CopyrightInformation>Ours.</CopyrightInformation>"
    )
    [document], _ = read(file(article(5, "<b>TNF</b>-&#945;.", abstract)))
    assert document.text == "TNF-α. AIM: p27Kip1 & Kras. Then PLA2 rose."
    assert (document.id, document.title_end) == ("5", 6)


def test_books_and_deletions_come_in_order(read):
    book = (
        "<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Genes</BookTitle></Book>"
        "</BookDocument></PubmedBookArticle>"
    )
    deletions = '<DeleteCitation><PMID>3</PMID><PMID Version="2">4</PMID></DeleteCitation>'
    documents, _ = read(file(article(1), book, deletions))
    assert [(d.id, d.text, d.deleted) for d in documents] == [
        ("1", "Kras", False),
        ("2", "Genes", False),
        ("3", "", True),
        ("4", "", True),
    ]
    assert documents[3].extras["fields"] == {"pmid_version": "2"}


@pytest.mark.parametrize(
    ("broken", "reason"),
    [
        (article(2, "a\0b"), "record 2: the text holds a NUL"),
        (article(2, "<i>a"), "broken XML on line 3"),
        (article(2, "a < b"), "broken XML"),
        (article(2, "<!-- a"), "broken XML"),
        (article(2, "<i>" * 300 + "</i>" * 300), "depth"),
        (article(2, "a" * 100_001), "longer than 100,000"),
        (article(2, "a" * 2_000_000), "longer than 800,000"),
        (article(2)[:70] + "\n", "never closed"),
        (article(2)[5:], "start is damaged"),
        (article(""), "no PMID"),
    ],
    ids=range(10),
)
def test_a_bad_record_costs_only_itself(read, broken, reason):
    documents, [bad] = read(file(article(1), broken, "<!-- </PubmedArticle> -->", article(3)))
    assert ([d.id for d in documents], bad.line) == (["1", "3"], 3)
    assert reason in bad.reason


def test_a_file_cut_anywhere_says_so(read):
    whole = file(article(1), article(2))
    for end in range(whole.index("<PubmedArticle>"), whole.index("</PubmedArticleSet") + 10):
        documents, bad = read(whole[:end])
        assert (len(documents), len(bad)) == (whole[:end].count("</PubmedArticle>"), 1)


def test_records_are_found_across_chunks(read):
    documents, bad = read(file(*(article(n, "x" * (n % 97)) for n in range(3000))))
    assert ([d.id for d in documents], bad) == ([str(n) for n in range(3000)], [])


def test_no_entity_or_dtd_is_loaded(read, tmp_path):
    (tmp_path / "secret").write_text("hidden")
    (tmp_path / "own.dtd").write_text('<!ENTITY b "hidden">')
    doctype = (
        f'<!DOCTYPE PubmedArticleSet SYSTEM "{(tmp_path / "own.dtd").as_uri()}" '
        f'[<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY c "hidden">]>'
    )
    records = [article(n, f"&{name};") for n, name in enumerate(["a", "b", "c", "beta"])]
    documents, bad = read(file(*records, doctype=doctype))
    assert ([d.text for d in documents], len(bad)) == (["β"], 3)


def test_a_declared_encoding_is_used(read):
    content = file(article(1, "TNF-α"), doctype='<?xml version="1.0" encoding="ISO-8859-7"?>')
    assert read(content.encode("iso-8859-7"))[0][0].text == "TNF-α"
