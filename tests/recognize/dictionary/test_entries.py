import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.recognize.dictionary.entries import Entries, Match, forward_maximum
from genelink.recognize.dictionary.names import entry_key, split_terms
from genelink.text.tokens import WORD


def key(name):
    return entry_key(split_terms(name))


def entries_of(margins, listed=(), barriers=()):
    return Entries.build({key(name): margin for name, margin in margins.items()}, listed, barriers)


def tagged(entries, text, cut=-0.2):
    words = WORD.findall(text)
    matches = forward_maximum(entries.matches(words), cut)
    return [" ".join(words[match.first : match.last + 1]) for match in matches]


def test_spellings_of_one_name_share_a_key():
    assert {key(n) for n in ("NF-kappa B", "nf kappa b", "NF-κB", "NF–kappaB")} == {"nfkappab"}


def test_a_lone_word_keeps_its_case():
    assert tagged(entries_of({"CAT": 1.0}), "The cat lacks CAT.") == ["CAT"]


def test_the_longest_match_that_reaches_the_cut_wins():
    entries = entries_of({"insulin": 1.0, "insulin receptor": 0.5, "insulin receptor site": -0.5})
    assert tagged(entries, "an insulin receptor site") == ["insulin receptor"]
    assert tagged(entries, "an insulin receptor site", cut=-0.8) == ["insulin receptor site"]


def test_matching_goes_forward_from_the_end_of_a_match():
    entries = entries_of({"alpha actin": 0.1, "actin binding protein": 2.0, "protein": 0.0})
    assert tagged(entries, "alpha actin binding protein") == ["alpha actin", "protein"]


def test_a_match_ends_with_a_word():
    assert tagged(entries_of({"IL-1": 1.0}), "IL-12 and IL-1-induced") == ["IL-1"]


def test_no_match_begins_with_a_barrier_or_a_dash():
    entries = entries_of({"AT4": 1.0, "c-fos": 1.0}, barriers={"at"})
    assert tagged(entries, "at 4 h, - c-fos - and AT 4") == ["c - fos", "AT 4"]


def test_entries_survive_saving(tmp_path):
    entries_of({"p53": 1.26, "foot": -1.44, "x1": -9.0}, {"foot"}, {"of"}).save(tmp_path)
    opened = Entries.open(tmp_path)
    assert opened.matches(["p53", "foot"]) == [Match(0, 0, 1.25, False), Match(1, 1, -1.45, True)]
    assert opened.get("x1") == pytest.approx(-3.15)
    assert opened.get("p54") is None


WORDS = st.lists(st.sampled_from(["a", "b", "ab", "A", "1", "a1", "-", "("]), max_size=7)


@given(st.lists(WORDS, max_size=8), WORDS)
def test_the_trie_finds_what_trying_every_range_finds(names, words):
    keys = {entry_key([word for word in name if word != "-"]) for name in names} - {""}
    expected = [
        (first, last)
        for first in range(len(words))
        for last in range(first, len(words))
        if "-" not in (words[first], words[last])
        and entry_key([word for word in words[first : last + 1] if word != "-"]) in keys
    ]
    matches = Entries.build(dict.fromkeys(keys, 0.0), (), ()).matches(words)
    assert [(match.first, match.last) for match in matches] == expected
