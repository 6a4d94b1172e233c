import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.text.enumerations import expand_enumeration
from genelink.text.keys import name_key


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("Smad2/3/4", ["Smad2", "Smad3", "Smad4"]),
        ("CYP1A1/2", ["CYP1A1", "CYP1A2"]),
        ("CYP1A1 and 2B6", ["CYP1A1", "CYP2B6"]),
        ("MMP-2, -3 and -9", ["MMP-2", "MMP-3", "MMP-9"]),
        ("Wnt-1 to Wnt-3", ["Wnt-1", "Wnt-2", "Wnt-3"]),
        ("HDAC1–3", ["HDAC1", "HDAC2", "HDAC3"]),
        ("cyclins A, B, and E", ["cyclin A", "cyclin B", "cyclin E"]),
        ("IKKα/β", ["IKKα", "IKKβ"]),
        ("RhoA/C", ["RhoA", "RhoC"]),
        ("alpha- and gamma-catenin", ["alpha catenin", "gamma catenin"]),
        ("D1 and D2 receptors", ["D1 receptor", "D2 receptor"]),
        ("JAK2/STAT3", ["JAK2", "STAT3"]),
    ],
)
def test_members(name, members):
    known = set(map(name_key, members))
    assert expand_enumeration(name, lambda member: name_key(member) in known) == members


def test_unknown_members_make_no_enumeration():
    assert expand_enumeration("Na/K pump", lambda member: False) == []


def test_a_wide_range_is_not_expanded():
    assert expand_enumeration("Abeta1-42", lambda member: True) == []


@given(st.text(alphabet=["a", "B", "1", "3", "β", "-", "/", ",", " ", "(", ")", "s"], max_size=25))
def test_any_name_gives_none_or_several_distinct_members(name):
    members = expand_enumeration(name, lambda member: True)
    assert len(members) != 1
    assert len(set(members)) == len(members)
