"""Real files, against readers that others wrote."""

import csv
import gzip
import io
import re
from xml.etree import ElementTree

import pytest

from genelink.formats import read_documents
from genelink.formats.labels import other_entities


@pytest.fixture
def samples(data_dir):
    def samples(*folders):
        paths = [
            path for name in folders for path in sorted((data_dir / "formats" / name).iterdir())
        ]
        assert paths
        return [(path, list(read_documents(path))) for path in paths if path.name != "SOURCE.txt"]

    return samples


def squeezed(*texts):
    return "".join("".join(text or "" for text in texts).split())


def is_within(theirs, ours):
    """pubmed_parser drops the text of some inline markup, so ours may have more."""
    rest = iter(ours)
    return all(character in rest for character in squeezed(theirs))


def content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_pubmed_xml_loses_no_record_and_no_text(samples):
    for path, documents in samples("pubmed_xml"):
        root = ElementTree.fromstring(content(path))
        entries = [e for e in root.iter() if e.tag in ("MedlineCitation", "BookDocument")]
        deleted = [pmid.text for pmid in root.iterfind("DeleteCitation/PMID")]
        assert [d.id for d in documents] == [e.findtext("PMID") for e in entries] + deleted
        for entry, document in zip(entries, documents, strict=False):
            for part in [
                *entry.iterfind(".//ArticleTitle"),
                *entry.iterfind(".//Abstract/AbstractText"),
            ]:
                expected = squeezed(*part.itertext())
                assert expected in squeezed(document.text) or expected == "[NotAvailable].", path


def test_pubmed_xml_agrees_with_pubmed_parser(samples):
    parser, compared = pytest.importorskip("pubmed_parser"), 0
    for path, documents in samples("pubmed_xml"):
        ours = {document.id: document for document in documents}
        for record in parser.parse_medline_xml(str(path)) if path.suffix == ".gz" else ():
            assert is_within(record["title"] + record["abstract"], ours.pop(record["pmid"]).text)
            compared += 1
        assert path.suffix != ".gz" or not ours
    assert compared > 300


def test_jats_loses_no_word_and_agrees_with_pubmed_parser(samples):
    parser = pytest.importorskip("pubmed_parser")
    for path, [paper] in samples("jats_nxml"):
        text, root = squeezed(paper.text), ElementTree.parse(path).getroot()
        for part in [*root.iter("body"), *root.iter("abstract"), *root.iter("floats-group")]:
            unseen = ("object-id", "alt-text", "tex-math")
            hidden = {element.text for element in part.iter() if element.tag in unseen}
            assert [t for t in part.itertext() if t not in hidden and squeezed(t) not in text] == []
        assert squeezed(parser.parse_pubmed_xml(str(path))["full_title"]) in text
        for caption in parser.parse_pubmed_caption(str(path)) or ():
            assert is_within(caption["fig_caption"], text)


def test_medline_agrees_with_biopython(samples):
    medline = pytest.importorskip("Bio.Medline")
    for path, documents in samples("medline_nbib"):
        records = medline.parse(io.StringIO(path.read_text("utf-8-sig")))
        assert [(d.id, squeezed(d.text)) for d in documents] == [
            (
                r["PMID"],
                squeezed(
                    r.get("TI") or r["BTI"][0], r.get("AB", "").strip() or "".join(r.get("OAB", ""))
                ),
            )
            for r in records
        ]


def test_ris_agrees_with_rispy(samples):
    rispy = pytest.importorskip("rispy")
    for path, documents in samples("ris"):
        assert [squeezed(d.text) for d in documents] == [
            squeezed(
                r.get("title") or r["primary_title"], r.get("abstract") or r.get("notes_abstract")
            )
            for r in rispy.loads(path.read_text("utf-8-sig"))
        ]


def test_exports_agree_with_the_csv_module(samples):
    for path, documents in samples("other_csv", "pubmed_csv"):
        lines = path.read_text("utf-8-sig").splitlines(keepends=True)
        rows = csv.DictReader(lines[3:] if "embase" in path.name else lines)
        rows = [{name.lower(): cell for name, cell in row.items()} for row in rows]
        assert [squeezed(d.text) for d in documents] == [
            squeezed(row["title"], row.get("abstract") or row.get("abstract note")) for row in rows
        ]
        assert len({d.id for d in documents if " " not in d.id}) == len(rows)


def load_bioc(data, is_xml):
    if is_xml:
        return pytest.importorskip("bioc.biocxml").load(io.BytesIO(data))
    wrapped = b'"source": "", "date": "", "key": "", "infons": {}, "documents"'
    return pytest.importorskip("bioc.biocjson").loads(
        data.replace(b'"PubTator3"', wrapped).decode()
    )


def holders(document):
    return [document, *(part for p in document.passages for part in (p, *p.sentences))]


def outline(document):
    return [
        (
            list(part.infons),
            getattr(part, "offset", None),
            getattr(part, "text", None) or "",
            sorted((a.id, a.text, a.infons.get("type")) for a in part.annotations),
            [(r.id, [(node.refid, node.role) for node in r.nodes]) for r in part.relations],
        )
        for part in holders(document)
    ]


@pytest.mark.parametrize("format", ["bioc-xml", "bioc-json"])
def test_bioc_is_written_back_whole_with_exact_offsets(samples, write, format):
    for path, documents in samples("bioc_xml", "bioc_json"):
        given = load_bioc(path.read_bytes(), path.suffix == ".xml").documents
        written = load_bioc(write(documents, format), format == "bioc-xml").documents
        assert [d.id for d in documents] == [d.id for d in given]
        assert not any("misplaced" in document.extras for document in documents), path
        if format == "bioc-xml" and path.name.startswith("pubtator3"):
            assert all(document.infons.pop("journal") for document in written)
            for document, original in zip(written, given, strict=True):
                document.infons = {name: document.infons[name] for name in original.infons}
        assert list(map(outline, written)) == list(map(outline, given)), path
        for part in (part for document in written for part in holders(document)[1:]):
            for label in part.annotations:
                if part.text and len(label.locations) == 1:
                    start = label.locations[0].offset - part.offset
                    assert part.text[start : start + label.locations[0].length] == label.text


def test_pubtator_labels_are_all_in_place(samples):
    for path, documents in samples("pubtator"):
        text = path.read_text("utf-8")
        assert [d.id for d in documents] == re.findall(r"(?m)^(\w+)\|t\|", text)
        found = {
            (d.id, str(x.start), str(x.end))
            for d in documents
            for x in d.mentions + other_entities(d)
        }
        assert found == set(re.findall(r"(?m)^(\w+)\t(\d+)\t(\d+)\t", text))
        assert not any("misplaced" in document.extras for document in documents)


def test_brat_agrees_with_the_bioc_package(samples):
    brat = pytest.importorskip("bioc.brat")
    for path, [document] in samples("brat"):
        text = path.with_suffix(".txt").read_text("utf-8")
        given = brat.loads_ann(path.with_suffix(".ann").read_text("utf-8")).entities
        placed = [*document.mentions, *document.extras.get("entities", ())]
        assert document.text == text
        assert len(placed) + len(document.extras.get("misplaced", ())) == len(given)
        assert {(label.start, label.end) for label in placed} == {
            e.total_span
            for e in given
            if len(e.locations) > 1 or text[slice(*e.total_span)] == e.text
        }
