from genelink.text.sentences import split_sentences

PAPER = """<article xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>
<article-id pub-id-type="pmid">7</article-id><article-id pub-id-type="pmc">12</article-id>
<title-group><article-title><italic>Kras</italic> in mice</article-title></title-group>
<contrib-group><contrib><name><surname>Nobody</surname></name></contrib></contrib-group>
<abstract><p>We show&nbsp;how.</p></abstract></article-meta></front>
<body><sec><title>Results</title><sec><title>Binding</title>
<p>It binds BRCA1<sup><xref ref-type="bibr">12</xref></sup> and
  p53<xref ref-type="bibr">3</xref> [<xref ref-type="bibr">4</xref>]<fig><label>Fig. 1</label>
<caption><p>Myc blot.</p></caption></fig>as <inline-formula><alternatives>
<tex-math>\\usepackage{x}\\begin{document}$K_d$\\end{document}</tex-math>
<mml:math><mml:mi>K</mml:mi> <mml:mi>d</mml:mi></mml:math></alternatives></inline-formula>
shows.</p>
<table-wrap><caption><title>Genes</title></caption><table><tr><td>Raf1</td><td>2<break/>3</td></tr>
</table><table-wrap-foot><p>Means.</p></table-wrap-foot></table-wrap></sec></sec></body>
<back><ref-list><ref><mixed-citation>EGFR, a review.</mixed-citation></ref></ref-list></back>
</article>"""


def test_a_paper_is_one_document_with_its_parts(read):
    [paper], bad = read(PAPER)
    assert (paper.id, paper.extras["fields"]["pmid"], bad) == ("PMC12", "7", [])
    assert [(paper.text[p.start : p.end], p.type, p.section) for p in paper.passages] == [
        ("Kras in mice", "title", ""),
        ("We show\xa0how.", "abstract", "Abstract"),
        ("Results", "heading", "Results"),
        ("Binding", "heading", "Results"),
        ("It binds BRCA1 12 and p53 3 [4] as Kd shows.", "paragraph", "Results"),
        ("Fig. 1", "fig_caption", "Results"),
        ("Myc blot.", "fig_caption", "Results"),
        ("Genes", "table_caption", "Results"),
        ("Raf1\t2 3", "table", "Results"),
        ("Means.", "table_footnote", "Results"),
    ]


def test_only_the_title_shares_a_sentence_with_the_next_passage(read):
    [paper], _ = read(PAPER)
    assert paper.text.startswith("Kras in mice We show")
    assert {p.start for p in paper.passages[2:]} <= {s for s, _ in split_sentences(paper.text)}


def test_a_set_of_papers_may_have_a_default_namespace(read):
    spaced = PAPER.replace("<article ", '<article xmlns="https://jats.nlm.nih.gov/ns/1.3/" ')
    [first, second], bad = read(f"<pmc-articleset>{PAPER}{spaced}</pmc-articleset>")
    assert (first, bad) == (second, [])
