import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, Gene, Mention
from genelink.formats import Entity, Source, jsonl


def read(content, max_length=None):
    data = content if isinstance(content, bytes) else content.encode()
    bad = []
    return list(jsonl.read(Source(io.BytesIO(data), "in", bad.append, max_length))), bad


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('{"text": "Kras"}', (None, "Kras", None)),
        ('{"text": "", "id": 0}', ("0", "", None)),
        ('{"title": "A.", "abstract": "B.", "pmid": 12}', ("12", "A. B.", 2)),
        ('{"Title": "A.", "ABSTRACT": "B.", "PMID": 12.0}', ("12", "A. B.", 2)),
        ('{"title": "A.", "abstract": NaN, "pmid": null}', (None, "A.", None)),
        ('{"title": null, "abstract": "B.", "id": "x", "pmid": 3}', ("x", "B.", None)),
        ('{"text": "a\u2028b\tc"}', (None, "a\u2028b\tc", None)),
        ('{"text": "abc", "title_end": 1}', (None, "abc", None)),
    ],
)
def test_text_and_id(line, expected):
    [document], _ = read(line)
    assert (document.id, document.text, document.title_end) == expected


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1]", "JSON object"),
        (b'{"body": "x"}', 'no "text"'),
        (b'{"text": 5}', "must be a string"),
        (b'{"text": "x", "id": [1]}', "ID must be"),
        ('{"text": "α α α'.encode() + b' \xe9"}', "encoding"),
        (b'{"text": "a\0b"}', "NUL"),
        (b'{"text": "", "provenance": {"format": 2}}', "Upgrade"),
        (b'{"text": "", "x": ' + b"[" * 300 + b"]" * 300 + b"}", "nested"),
        (b'{"text": "' + b"x" * 20_001 + b'"}', "longer than 20,000"),
        (b'{"text": "' + b"x" * 3_000_000 + b'"}', "longer than 160,000"),
        (b"[" * 150_000, "nested"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_reported_and_the_rest_are_read(line, reason):
    documents, bad = read(b'{"text": "a"}\n\n' + line + b'\n{"text": "b"}\n?', max_length=20_000)
    assert [document.text for document in documents] == ["a", "b"]
    assert [record.line for record in bad] == [3, 5]
    assert reason in bad[0].reason


def test_a_users_own_fields_come_back():
    own = {"year": 2020, "pmid": 5, "entities": [[0, 1, "X"]], "relations": {"a": 1}}
    [document], _ = read(json.dumps({"text": "a", "provenance": "old", **own}))
    record = json.loads(jsonl.render(document, {"version": "1"}))
    assert record.pop("provenance") == {"version": "1", "format": 1}
    assert record == {"id": "5", "text": "a", "mentions": [], **own}


@given(st.text(), st.text(st.characters() | st.just("\ud800"), min_size=1), st.none() | st.text())
def test_round_trip(title, abstract, id):
    text, start = f"{title} {abstract}", len(title) + 1
    mention = Mention(start, len(text), abstract, genes=[Gene(7157, "TP53", 9606, 0.5)])
    extras = {"entities": [Entity(start, len(text), abstract, "Disease")], "relations": [["a"]]}
    line = jsonl.render(Document(text, id, [mention], len(title), extras), {})
    [document], _ = read(line)
    assert line.isascii()
    del document.extras["fields"]["provenance"]
    assert document == Document(text, id, [mention], len(title), {**extras, "fields": {}})


FIELDS = "mentions entities relations genes id start end text type title_end".split()
VALUES = st.recursive(
    st.none() | st.integers(-1, 4) | st.sampled_from(["ab", "Gene"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(FIELDS), VALUES))
def test_any_object_is_read_or_reported(fields):
    documents, bad = read(json.dumps({"text": "abc", **fields}))
    assert len(documents) + len(bad) == 1


@pytest.mark.parametrize("mentions", [5, [5], [[0, 1]], [{}], [{"start": "0"}]])
def test_mentions_of_another_shape_cost_no_document(mentions):
    [document], bad = read(json.dumps({"text": "abc", "mentions": mentions}))
    assert (document.mentions, bad) == ([], [])


@pytest.mark.parametrize(
    ("title", "abstract"),
    [("title", "abstractText"), ("ArticleTitle", "abstract"), ("TI", "AB"), ("Title", "summary")],
)
def test_a_title_and_an_abstract_may_be_named_as_in_a_table(title, abstract):
    record = {"abstract_url": "a/b", title: "Kras.", abstract: "It binds."}
    [document], bad = read(json.dumps(record))
    assert (document.text, bad) == ("Kras. It binds.", [])
    assert document.extras["fields"] == {"abstract_url": "a/b"}


def test_a_field_whose_name_the_record_needs_is_kept_under_another():
    given = {"id": "row 3", "pmid": 11, "text": "Kras", "mentions": 40, "input_mentions": 1}
    source = Source(io.BytesIO(json.dumps(given).encode()), "in", id_column="pmid")
    record = jsonl.to_record(next(jsonl.read(source)), {})
    assert (record["id"], record["input_id"], record["mentions"]) == ("11", "row 3", [])
    assert (record["input_mentions"], record["input_input_mentions"]) == (1, 40)
