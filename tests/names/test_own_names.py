import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, InputError, Mention
from genelink.loading import LINKERS, RECOGNIZERS, Loader
from genelink.names.file import read_own_names
from genelink.names.own import OwnName, OwnNames
from genelink.text.parsed import ParsedText

NAMES = "Zorp1,7157\nold guardian = TP53\nSue,672;675\nMDM2,block\nmyosin,4627\n"


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "names.csv"
    path.write_text(NAMES)
    return Loader(names=path)


def links(document):
    return [(mention.text, [gene.id for gene in mention.genes]) for mention in document.mentions]


@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize("recognizer", RECOGNIZERS)
def test_names_are_added_and_blocked_with_any_models(own, recognizer, linker):
    pipeline = own.pipeline(recognizer=recognizer, linker=linker)
    found = links(pipeline.annotate("In patients, ZORP-1 and the old guardian bind MDM2 protein."))
    assert found == [("ZORP-1", [7157]), ("old guardian", [7157])]


def test_a_name_may_mean_several_genes_and_pass_to_its_abbreviation(own):
    found = links(own.pipeline().annotate("The old guardian (OG) binds Sue, so we sue. OG fell."))
    assert found == [("old guardian", [7157]), ("OG", [7157]), ("Sue", [672, 675]), ("OG", [7157])]


def test_a_symbol_takes_the_species_of_the_text_and_an_id_does_not(own):
    text = "Zorp1 and old guardian were measured in knockout mice."
    assert links(own.pipeline().annotate(text)) == [("Zorp1", [7157]), ("old guardian", [22059])]
    rat = links(own.pipeline(species="rat").annotate(text))
    assert rat == [("Zorp1", []), ("old guardian", [24842])]


def test_a_longer_known_name_and_a_neighbour_survive(own):
    found = links(own.pipeline().annotate("Human myosin heavy chain 7 binds Zorp1/BRCA1."))
    assert found == [("myosin heavy chain 7", [4625]), ("Zorp1", [7157]), ("BRCA1", [672])]


def test_given_spans_and_bare_names_obey_the_file(own):
    given = [Mention(0, 5, "Zorp1"), Mention(6, 10, "MDM2")]
    linked = own.pipeline(keep_spans=True).annotate(Document("Zorp1 MDM2", mentions=given))
    assert links(linked) == [("Zorp1", [7157]), ("MDM2", [])]
    assert [c.evidence.match for c in own.pipeline().link("zorp 1")] == ["own"]
    matches = own.matcher("human").match(["Zorp1", "MDM2"])
    assert [(m.status, m.basis) for m in matches] == [("matched", "own"), ("unknown", "blocked")]


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Foo1", "Foo1-induced, anti-FOO1, Foo 1, Foo12, Foo1-2, xFoo1", ["Foo1", "FOO1", "Foo 1"]),
        ("Foo12", "Foo1 2 and Foo. 12", []),
        ("agoalx", "a goalx", []),
        ("Foo-α", "Foo alpha or Fooα", ["Foo alpha", "Fooα"]),
        ("Su(Q)", "(Su(Q))", ["Su(Q)"]),
        ("WAS", "Was it WAS? It was.", ["WAS"]),
    ],
)
def test_a_name_is_found_as_whole_words(name, text, found):
    places = OwnNames([OwnName(name, (1,))]).find(ParsedText(text))
    assert [text[start:end] for start, end, _ in places] == found


@given(st.text("Fo1 -(ü\n)", max_size=40))
def test_found_names_are_in_order_and_apart(text):
    names = OwnNames(OwnName(name, (1,)) for name in ("Fo1", "Fo1 Fo1", "F(o)", "o"))
    edges = [edge for start, end, _ in names.find(ParsedText(text)) for edge in (start, end)]
    assert edges == sorted(edges)


EXPECTED = OwnNames([OwnName("Zorp 1", (7157,)), OwnName("CAT", ())]).fingerprint


@pytest.mark.parametrize(
    "content",
    [
        b"Zorp 1\t7157\nCAT\t-\n",
        b'\xef\xbb\xbf"Zorp 1","7157"\r\n,\r\n"CAT","Block"\r\n',
        "Zorp 1\t7157.0\t\nCAT\tblock\t\n".encode("utf-16"),
        b"# ours\nZorp 1 = GeneID:7157\n\n-CAT",
        b"Zorp 1 -> 7157\n!CAT\n",
        b"Zorp 1: 7157\nblock CAT\n",
        b"Zorp 1    7157\nCAT block\n",
        b"7157;Zorp 1\nblock;CAT\n",
        b"Zorp 1,TP53,human\nCAT,none\n",
        b"Our names;;\n\nGene ID;Alias;Remark\n7157;Zorp 1;Ann's, new\nblock;CAT;\n",
        b"name,symbol,species,action\nZorp 1,tp53,Homo sapiens,add\nCAT,,,block\n",
    ],
)
def test_a_file_reads_alike_however_it_is_typed(loader, tmp_path, content):
    (tmp_path / "names").write_bytes(content)
    assert read_own_names(tmp_path / "names", loader.table).fingerprint == EXPECTED


def test_a_workbook_reads_alike(loader, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Alias", "Entrez ID"], ["Zorp 1", 7157], [], ["CAT", "block"]):
        book.active.append(row)
    book.save(tmp_path / "names.xlsx")
    assert read_own_names(tmp_path / "names.xlsx", loader.table).fingerprint == EXPECTED


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Foo 2", "has no gene"),
        ("Foo,999999999", "no gene with the ID 999999999"),
        ("Foo,Zzqx17", "no gene called 'Zzqx17'"),
        ("Foo,p40,human", "may mean"),
        ("Foo,TP53,martian", "Unknown species"),
        ("Foo,7157,mouse", "among the genes of mouse"),
        ("Zorp1,672", "an earlier row"),
        ("Zorp1,block", "an earlier row"),
        ("2-Sep,4735", "date"),
    ],
)
def test_a_bad_row_is_located(loader, tmp_path, row, message):
    (tmp_path / "names").write_text(f"Zorp1,7157\n{row}\n")
    with pytest.raises(InputError, match=f"names, line 2: .*{message}"):
        read_own_names(tmp_path / "names", loader.table)


def test_provenance_records_the_content_and_not_the_path(own, tmp_path):
    (tmp_path / "same").write_text(NAMES + "\n")
    (tmp_path / "other").write_text(NAMES + "Foo1,672\n")
    assert Loader(names=tmp_path / "same").pipeline().provenance == own.pipeline().provenance
    assert Loader(names=tmp_path / "other").pipeline().provenance != own.pipeline().provenance
