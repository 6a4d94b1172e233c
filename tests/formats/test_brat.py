import pytest

from genelink import Document, Gene, InputError, Mention, formats

LABELS = (
    "T1\tGene 0 4\tKras\nN1\tReference T1 EntrezGene:16653\tKras\n"
    "T2\tGene 11 15\tRaf1\nN2\tReference T2 HGNC:9829\tRAF1\n"
    "T3\tGene 20 23\tMyc\nA1\tUnsure T3\n"
    "T4\tCell 24 25;30 35\tT cells\nR1\tBinds Arg1:T1 Arg2:T2\n"
)


@pytest.fixture
def pair(tmp_path):
    (tmp_path / "a.txt").write_text("Kras binds Raf1 and Myc T, B, cells")
    (tmp_path / "a.ann").write_text(LABELS)
    return tmp_path


@pytest.mark.parametrize("name", ["a.txt", "a.ann", "."])
def test_either_file_or_the_folder_gives_one_document(pair, name):
    [document] = formats.read_documents(pair / name)
    genes = [(m.text, [gene.id for gene in m.genes]) for m in document.mentions]
    assert (document.id, genes) == ("a", [("Kras", [16653]), ("Raf1", []), ("Myc", [])])
    assert [entity.text for entity in document.extras["entities"]] == ["T, B, cells"]


def test_writing_back_leaves_no_reference_dangling(pair):
    [document] = formats.read_documents(pair)
    document.mentions = [Mention(0, 4, "Kras", genes=[Gene(3845, "KRAS", 9606, 1.0)])]
    formats.write_documents([document], pair / "out", "brat")
    assert (pair / "out" / "a.ann").read_text().splitlines() == [
        "T2\tGene 11 15\tRaf1",
        "T4\tCell 24 25;30 35\tT cells",
        "T1\tGene 0 4\tKras",
        "N2\tReference T2 HGNC:9829\tRAF1",
        "R1\tBinds Arg1:T1 Arg2:T2",
        "N3\tReference T1 NCBIGene:3845\tKRAS",
    ]


def test_ids_become_safe_and_distinct_names(tmp_path):
    documents = [Document("x", id) for id in ("../up", "a", "A", "a-2")]
    formats.write_documents(documents, tmp_path / "out", "brat")
    names = {path.stem for path in tmp_path.rglob("*.txt") if path.parent.name == "out"}
    assert names == {"_._up", "a", "A-2", "a-2-2"}


def test_a_failed_run_leaves_no_folder(tmp_path):
    def failing():
        yield Document("x", "1")
        raise InputError

    with pytest.raises(InputError):
        formats.write_documents(failing(), tmp_path / "out", "brat")
    assert list(tmp_path.iterdir()) == []


def test_what_a_stream_gets_reads_back(read, write):
    document = Document("NF\nkB", "1", [Mention(0, 5, "NF\nkB")])
    [back], bad = read(write([document], "brat"))
    assert (back.id, back.text, back.mentions, bad) == ("1", "NF\nkB", document.mentions, [])


def test_labels_without_their_text_are_refused(pair):
    (pair / "a.txt").unlink()
    with pytest.raises(InputError, match="side by side"):
        list(formats.read_documents(pair / "a.ann"))
