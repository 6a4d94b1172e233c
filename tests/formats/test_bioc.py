import io
import json

import pytest

from genelink import Document, Gene, Mention
from genelink.formats import Entity

FORMATS = ["bioc-xml", "bioc-json"]
GENES = [Gene(7157, "TP53", 9606, 0.5), Gene(22059, "Trp53", 10090, 0.25)]


def annotation(id, text, offset, length, type):
    infons = {"type": type, "identifier": id}
    return {
        "id": id,
        "infons": infons,
        "text": text,
        "locations": [{"offset": offset, "length": length}],
    }


def paper(offset=104, length=7, id="9"):
    passages = [
        {"offset": 0, "text": "Title", "infons": {"type": "title"}},
        {"offset": 6, "text": "Abstract", "infons": {"type": "abstract"}},
        {
            "offset": 100,
            "text": "αβγ β-cells Myc Raf1 Kras",
            "annotations": [
                annotation("c", "β-cells", offset, length, "CellLine"),
                annotation("1", "Myc", 112, 3, "Gene"),
                annotation("2", "Raf1", 116, 4, "Gene"),
                annotation("3", "Kras", 121, 4, "Gene"),
            ],
        },
    ]
    nodes = [{"refid": "1", "role": "a"}, {"refid": "2", "role": "b"}]
    relation = {"id": "R", "infons": {"type": "Bind"}, "nodes": nodes}
    return {"id": id, "infons": {"year": "2020"}, "passages": passages, "relations": [relation]}


def collection(*documents):
    return json.dumps({"documents": documents, "source": "ours", "infons": {"a": "b"}}, indent=1)


def load(content, format):
    if format == "bioc-xml":
        return pytest.importorskip("bioc.biocxml").load(io.BytesIO(content))
    return pytest.importorskip("bioc.biocjson").loads(content.decode())


@pytest.mark.parametrize("location", [(104, 7), (107, 8), (107, 7), (105, 7)])
def test_offsets_may_have_gaps_and_count_bytes(read, location):
    [document], _ = read(collection(paper(*location)))
    assert (document.text, document.title_end) == ("Title Abstract\n\nαβγ β-cells Myc Raf1 Kras", 5)
    assert document.extras["entities"] == [Entity(20, 27, "β-cells", "CellLine", "c")]
    assert document.extras["relations"] == [["Bind", "1", "2"]]


@pytest.mark.parametrize("format", FORMATS)
def test_writing_back_replaces_genes_and_keeps_the_rest(read, write, format):
    [document], _ = read(collection(paper(107, 8)))
    document.mentions = [Mention(0, 5, "Title"), Mention(28, 31, "Myc", genes=GENES)]
    written = load(write([document], format), format)
    [back] = written.documents
    assert (written.source, written.infons["a"], back.infons) == ("ours", "b", {"year": "2020"})
    assert [passage.offset for passage in back.passages] == [0, 6, 100]
    assert [node.refid for node in back.relations[0].nodes] == ["1", "2"]
    assert [
        (a.id, a.text, a.locations[0].offset, a.infons["identifier"])
        for passage in back.passages
        for a in passage.annotations
    ] == [
        ("0", "Title", 0, "-"),
        ("c", "β-cells", 104, "c"),
        ("2", "Raf1", 116, "2"),
        ("1", "Myc", 112, "7157;22059"),
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_pubtator_survives_a_trip_through_bioc(read, write, format):
    record = b"7|t|Kras\n7|a|in cancer\n7\t0\t4\tKras\tGene\t5\n7\t8\t14\tcancer\tDisease\tD1\n"
    record += b"7\tAssociation\t5\tD1\tNovel\n\n"
    assert write(read(write(read(record)[0], format))[0], "pubtator") == record


@pytest.mark.parametrize("format", FORMATS)
def test_no_documents_make_an_empty_collection(read, write, format):
    assert load(write([], format), format).documents == []
    assert read(write([], format)) == ([], [])


def test_a_name_across_passages_is_annotated_in_each(read, write):
    document = Document("NF kB", "1", [Mention(0, 5, "NF kB")], title_end=2)
    [back], _ = read(write([document], "bioc-json"))
    assert [mention.text for mention in back.mentions] == ["NF", "kB"]


@pytest.mark.parametrize(
    "layout",
    [
        '{"PubTator3": [%s, %s]}',
        "[%s,%s]",
        "%s\n%s\n",
        '[{"documents": [%s]}, {"documents": [%s]}]',
    ],
)
def test_json_layouts(read, layout):
    documents, bad = read(layout % (json.dumps(paper(id=1)), json.dumps(paper(id=2))))
    assert ([d.id for d in documents], bad) == (["1", "2"], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [('"Title"', '"Ti"tle"'), ("Title", "\0"), ("100", '"x"'), ("]", ""), ('"2020"', "[" * 5000)],
    ids=range(5),
)
def test_each_broken_json_record_is_reported(read, old, new):
    records = [json.dumps(paper(id=n)) for n in range(5)]
    records[1:3] = [record.replace(old, new, 1) for record in records[1:3]]
    documents, bad = read('{"documents": [\n' + ",\n".join(records) + "]}")
    assert ([d.id for d in documents], [b.line for b in bad]) == (["0", "3", "4"], [3, 4])


@pytest.mark.parametrize("cut", [2, 40])
def test_cut_json_is_reported(read, cut):
    whole = json.dumps({"documents": [paper(id=n) for n in range(700)]})
    documents, bad = read(whole[:-cut])
    assert (len(documents), len(bad)) == (700 - (cut > 2), 1)


def test_a_json_record_may_outgrow_the_buffer_but_not_the_limit(read):
    long = json.dumps([{"text": "a" * 900_000}, {"text": "b"}])
    assert [len(d.text) for d in read(long, max_length=None)[0]] == [900_000, 1]
    documents, [bad] = read(long, max_length=1000)
    assert ([d.text for d in documents], "longer than" in bad.reason) == (["b"], True)


def test_pubtator3_s_fields_and_relations_survive_in_xml(read, write):
    roles = {"role1": {"identifier": "MESH:D1", "valid": True}, "role2": {"identifier": "672"}}
    given = {
        "id": "1",
        "journal": "Genes",
        "passages": [{"offset": 0, "text": "BRCA1 in cancer."}],
        "relations": [{"id": "R1", "infons": roles | {"type": "Association"}}],
    }
    documents, _ = read(json.dumps({"PubTator3": [given]}))
    [again], _ = read(write(documents, "bioc-xml"))
    assert again.extras["relations"] == [["Association", "MESH:D1", "672"]]
    assert again.extras["bioc"].node["infons"] == {"journal": "Genes"}
