import pytest

from genelink import Document, Gene, Mention
from genelink.evaluate.gold import GoldSet

GROUPS = {1: "a", 2: "a", 3: "b"}


def gene(start, end, *ids, text=""):
    return Mention(start, end, text, genes=[Gene(id, "", 0, 1.0) for id in ids])


def family(start, end):
    return Mention(start, end, "", "FamilyName")


def causes(gold, found):
    return [error.cause for error in gold.errors([Document("", mentions=found)], GROUPS.get)]


@pytest.mark.parametrize(
    ("expected", "found", "cause"),
    [
        ([gene(0, 4, 1)], [gene(0, 4, 1)], None),
        ([family(0, 4)], [], None),
        ([gene(0, 4, 1)], [], "missed mention"),
        ([gene(0, 4, 1)], [gene(0, 6, 1)], "wrong boundary"),
        ([], [gene(0, 4, 1)], "spurious mention"),
        ([gene(0, 4, 1)], [family(0, 4)], "family/gene confusion"),
        ([family(0, 4)], [gene(0, 4, 1)], "family/gene confusion"),
        ([gene(0, 4, 1)], [gene(0, 4)], "left unlinked"),
        ([gene(0, 4, 1, 3)], [gene(0, 4, 1)], "left unlinked"),
        ([gene(0, 4, 1)], [gene(0, 4, 2)], "wrong species"),
        ([gene(0, 4, 1)], [gene(0, 4, 3)], "wrong gene"),
        ([gene(0, 4, 1)], [gene(0, 4, 1, 3)], "wrong gene"),
        ([gene(0, 4, 9)], [gene(0, 4, 8)], "gene not in the table"),
    ],
)
def test_each_difference_has_one_cause(expected, found, cause):
    gold = GoldSet([Document("", mentions=[*expected, gene(50, 54, 3), family(60, 64)])])
    assert causes(gold, [*found, gene(50, 54, 3)]) == ([cause] if cause else [])


def test_links_are_not_judged_where_the_gold_has_none():
    assert causes(GoldSet([Document("", mentions=[gene(0, 4)])]), [gene(0, 4, 1)]) == []


def test_a_family_loses_its_gene_even_where_its_span_counts():
    gold = GoldSet([Document("", mentions=[gene(0, 4, 1)])])
    assert causes(gold, [family(0, 4)]) == ["family/gene confusion"]


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ([gene(0, 3, 1, text="other")], []),
        ([gene(0, 3, text="ABC")], ["left unlinked"]),
        ([gene(0, 3, 3, text="ABC")], ["wrong gene"]),
        (
            [gene(0, 3, 3, text="x"), gene(5, 8, 3, text="x")],
            ["missed mention", "spurious mention"],
        ),
    ],
)
def test_without_offsets_the_quoted_name_stands_in(found, expected):
    document = Document("", mentions=[gene(0, 0, 1)], extras={"excerpts": {1: "Abc"}})
    assert causes(GoldSet([document], "bc2gn"), found) == expected
