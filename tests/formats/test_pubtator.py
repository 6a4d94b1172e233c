import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, Gene, InputError, Mention
from genelink.formats import Entity, Source, pubtator, read_documents
from genelink.formats.labels import one_line, parse_genes

RECORD = (
    "7|t|Kras in lung cancer.\n"
    "7|a|Wnt and Smad2/3 were active.\n"
    "7\t0\t4\tKras\tGene\t16653\n"
    "7\t8\t19\tlung cancer\tDisease\tD008175\tlung\n"
    "7\t21\t24\tWnt\tFamilyName\t-\n"
    "7\t29\t36\tSmad2/3\tGene\t17126;17127\n"
    "7\tAssociation\t16653\tD008175\n"
    "\n"
)


def read(content, max_length=None):
    data = content if isinstance(content, bytes) else content.encode()
    bad = []
    documents = list(pubtator.read(Source(io.BytesIO(data), "in", bad.append, max_length)))
    return documents, [record.line for record in bad]


def test_labels_are_sorted_into_mentions_entities_and_relations():
    [document], bad = read(RECORD)
    assert (document.id, document.title_end, bad) == ("7", 20, [])
    assert [(m.text, m.type, [g.id for g in m.genes]) for m in document.mentions] == [
        ("Kras", "Gene", [16653]),
        ("Wnt", "FamilyName", []),
        ("Smad2/3", "Gene", [17126, 17127]),
    ]
    assert document.extras == {
        "entities": [Entity(8, 19, "lung cancer", "Disease", "D008175", ("lung",))],
        "relations": [["Association", "16653", "D008175"]],
    }


def test_a_record_is_written_back_as_it_was():
    assert pubtator.render(read(RECORD)[0][0]) == RECORD


@pytest.mark.parametrize(
    "saved",
    [
        RECORD.replace("\n", "\r\n"),
        RECORD.replace("\n", "\r"),
        RECORD.replace("\n", "\n \n"),
        "\ufeff" + RECORD,
        RECORD.rstrip(),
        RECORD.replace("|t|", "|T|").replace("Gene", "gene"),
    ],
)
def test_other_ways_of_saving_give_the_same_document(saved):
    assert read(saved) == read(RECORD)


def test_joined_files_keep_their_duplicate_ids():
    documents, bad = read(RECORD.rstrip() + "\n\ufeff" + RECORD)
    assert (documents, bad) == (read(RECORD)[0] * 2, [])


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        ("672,675;672", [(672, 0), (675, 0)]),
        ("1,22059(Tax:10090)", [(1, 0), (22059, 10090)]),
        ("5(Species:9606),6(tax:7955)(Species:7955)", [(5, 9606), (6, 7955)]),
        ("NCBIGene:7157", [(7157, 0)]),
        ("-", []),
        ("-1", []),
        ("D008175 (Tax:9606)", []),
    ],
)
def test_identifiers(identifier, expected):
    assert [(gene.id, gene.taxon) for gene in parse_genes(identifier)] == expected


def test_lines_for_one_span_make_one_mention():
    [document], _ = read("1|t|Akt1/2\n1\t0\t6\tAkt1/2\tGene\t207\n1\t0\t6\tAkt1/2\tGene\t208\n")
    assert [[gene.id for gene in m.genes] for m in document.mentions] == [[207, 208]]


def test_a_misplaced_label_costs_no_document_and_other_entities_come_back():
    [document], bad = read("1|t|Kras in mice\n1\t1\t5\tKras\tGene\t1\n1\t90\t94\tmice\tSpecies\n")
    assert (document.mentions, len(document.extras["misplaced"]), bad) == ([], 2, [])
    assert pubtator.render(document) == "1|t|Kras in mice\n1|a|\n1\t90\t94\tmice\tSpecies\n\n"


@pytest.mark.parametrize(
    "line", ["stray words", "7\t0\tx\tKras\tGene", "7\t0\t4\tKras", "8\t0\t4\tKras\tGene\t1"]
)
def test_a_bad_label_costs_only_itself(line):
    assert read(f"{RECORD}{line}\n") == (read(RECORD)[0], [9])


@pytest.mark.parametrize(
    "record",
    [
        b"8|a|An abstract with no title.\n8\t0\t2\tAn\tGene\n",
        b"8|t|Caf\0\n8|a|Damaged.\n8\t0\t3\tCaf\tGene\n",
        b"8|t|" + b"long " * 30 + b"\n",
        b"8|t|" + b"endless " * 500 + b"\n8|a|More.\n",
    ],
)
def test_a_bad_text_costs_its_document_and_is_reported_once(record):
    documents, bad = read(RECORD.encode() + record + RECORD.encode(), max_length=100)
    assert (documents, bad) == (read(RECORD)[0] * 2, [9])


def test_endless_labels_are_refused():
    documents, bad = read("1|t|a\n" + "1\t0\t1\ta\tGene\n" * 500 + RECORD, max_length=100)
    assert ([document.id for document in documents], len(bad)) == (["7"], 1)


def test_the_library_raises_unless_given_a_reporter(tmp_path):
    (tmp_path / "in").write_text(RECORD + "stray\n")
    with pytest.raises(InputError, match="in, line 9"):
        list(read_documents(tmp_path / "in"))


@given(st.text(st.characters() | st.sampled_from("|\t\r\n\ud800"), min_size=1), st.text())
def test_any_text_and_id_survive_with_their_offsets(text, id):
    mention = Mention(0, len(text), text, genes=[Gene(1, "", 0, 1.0)])
    [document], bad = read(pubtator.render(Document(text, id, [mention])))
    assert (document.text, bad) == (one_line(text), [])
    assert document.mentions == [Mention(0, len(text), one_line(text), genes=mention.genes)]


@given(st.lists(st.sampled_from(["1", "9", "|t|", "|a|", "\t", "\n", "\r", "Gene", "é", "(", " "])))
def test_any_content_is_read_or_reported(pieces):
    content = "".join(pieces)
    documents, bad = read(content, max_length=10)
    assert bool(documents or bad) == bool(content.strip())
    assert all(d.text[m.start : m.end] == m.text for d in documents for m in d.mentions)


def test_real_files_come_back_with_every_other_entity_and_relation(data_dir):
    def kept(lines):
        return sorted(line for line in lines if line and "Gene" not in line)

    paths = [p for p in (data_dir / "formats/pubtator").iterdir() if p.name != "SOURCE.txt"]
    assert paths
    for path in paths:
        written = "".join(pubtator.render(document) for document in read_documents(path))
        assert kept(written.split("\n")) == kept(path.read_text("utf-8").split("\n")), path.name
