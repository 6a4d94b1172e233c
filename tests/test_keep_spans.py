import pytest
from hypothesis import given
from hypothesis import strategies as st

import genelink
from genelink import Document, Gene, InputError, Mention
from genelink.formats import Entity

TEXT = "In patients, tumor protein p53 binds MDM2 and Smad2/3, but no Wnt or EGFR.  "


@pytest.fixture(scope="module", params=["learned", "cosine"])
def pipeline(request):
    return genelink.load(keep_spans=True, linker=request.param)


def marked(name, *more):
    return Mention(TEXT.index(name), TEXT.index(name) + len(name), name, *more)


def test_the_given_mentions_are_linked_and_no_others(pipeline):
    stale = [Gene(1, "A1BG", 9606, 1.0)]
    names = [marked(" MDM2 ", "Gene", stale), marked("p53"), marked("tumor protein p53")]
    names += [marked("Wnt", "FamilyName"), marked("p53")]
    linked = pipeline.annotate(Document(TEXT, mentions=names))
    assert [[g.id for g in m.genes] for m in linked.mentions] == [
        [4193],
        [7157],
        [7157],
        [],
        [7157],
    ]
    assert [found[0].id for found in pipeline.explain(linked) if found] == [4193, 7157, 7157, 7157]
    assert names[0].genes == stale
    assert pipeline.provenance["options"]["keep_spans"]


def test_other_tools_gene_labels_are_linked_too(pipeline):
    labels = [Entity(0, 4, "TP53", "Protein"), Entity(5, 9, "EGFR", "GENE_OR_GENE_PRODUCT")]
    labels.append(Entity(10, 14, "HeLa", "CellLine"))
    linked = pipeline.annotate(Document("TP53 EGFR HeLa", extras={"entities": labels}))
    assert [[gene.id for gene in m.genes] for m in linked.mentions] == [[7157], [1956]]
    assert linked.extras["entities"] == labels
    assert pipeline.annotate(linked) == linked


@given(st.lists(st.lists(st.integers(0, len(TEXT)), min_size=2, max_size=2).map(sorted)))
def test_every_span_comes_out(pipeline, spans):
    document = Document(TEXT, mentions=[Mention(a, b, TEXT[a:b]) for a, b in spans])
    assert [[m.start, m.end] for m in pipeline.annotate(document).mentions] == spans


@pytest.mark.parametrize(
    "mention", [Mention(1, 5, "TP53"), Mention(0, 9, "TP53"), Mention(-4, 0, "")]
)
def test_offsets_that_miss_their_text_are_refused(pipeline, mention):
    with pytest.raises(InputError, match="Offsets count"):
        pipeline.annotate(Document("TP53", mentions=[mention]))
