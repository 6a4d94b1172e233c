import gc
import re
import weakref
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.ragged import slices
from genelink.text import spellings as module
from genelink.text.chunks import Chunks
from genelink.text.parsed import ParsedText
from genelink.text.spellings import FactLists, Facts, PairFacts, Spellings, current_spellings
from genelink.text.tokens import WORD

BATCHES = st.lists(st.lists(st.text("abc", max_size=3)))


@given(BATCHES)
def test_facts_are_worked_out_once_for_each_spelling(batches):
    described = []

    def lengths(_, strings):
        described.extend(strings)
        return [(len(string), string.count("a")) for string in strings]

    table, facts = Spellings(), Facts(lengths, 2)
    for batch in batches:
        numbers = table.numbers(batch)
        assert table.strings(numbers) == batch
        sizes, counts = facts.of(table, numbers).tolist()
        assert (sizes, counts) == (list(map(len, batch)), [string.count("a") for string in batch])
    assert sorted(described) == sorted({string for batch in batches for string in batch})


@given(BATCHES)
def test_lists_of_any_length_come_back_whole(batches):
    def codes(_, strings):
        return np.array(list("".join(strings).encode()), np.uint8), list(map(len, strings))

    with mock.patch.object(module, "_LIST_BYTES", 4):
        table, lists = Spellings(), FactLists(codes, np.zeros(0, np.uint8))
    for batch in batches:
        values, bounds = lists.of(table, table.numbers(batch))
        assert [values[own].tobytes().decode() for own in slices(bounds)] == batch


@given(BATCHES)
def test_pairs_that_evict_each_other_keep_their_own_facts(batches):
    def order(_, firsts, seconds):
        return [int(f"d{a}d{b}", 16) for a, b in zip(firsts, seconds, strict=True)]

    table, pairs = Spellings(), PairFacts(order, slot_bits=2)
    for batch in batches:
        numbers = table.numbers(batch)
        assert pairs.of(table, numbers[:-1], numbers[1:]).tolist() == order(
            table, batch[:-1], batch[1:]
        )


@given(st.lists(st.lists(st.integers(-3, 3) | st.sampled_from([2**31 - 1, 1 - 2**31]))))
def test_facts_of_any_value_outlast_the_growth_of_their_table(batches):
    described = []

    def values(_, strings):
        described.extend(strings)
        return list(map(int, strings))

    table, facts = Spellings(), Facts(values, 1)
    with mock.patch.object(module, "_USUAL_SPELLINGS", 2):
        for batch in batches:
            assert facts.of(table, table.numbers(map(str, batch))).tolist() == [batch]
    assert len(described) == len(set(described))


def test_a_pair_that_recurs_in_a_batch_is_described_once():
    described = []

    def lengths(_, firsts, seconds):
        described.extend(zip(firsts, seconds, strict=True))
        return list(map(len, firsts))

    table = Spellings()
    numbers = table.numbers(["a", "bb", "a", "bb", "a"])
    found = PairFacts(lengths, slot_bits=4).of(table, numbers[:-1], numbers[1:])
    assert found.tolist() == [1, 2, 1, 2]
    assert sorted(described) == [("a", "bb"), ("bb", "a")]


def test_an_interrupted_description_leaves_no_half_facts():
    outcomes = [KeyboardInterrupt(), [3]]

    def describe(*_):
        if isinstance(outcome := outcomes.pop(0), BaseException):
            raise outcome
        return outcome

    table, facts = Spellings(), Facts(describe, 1)
    with pytest.raises(KeyboardInterrupt):
        facts.of(table, table.numbers(["abc"]))
    assert facts.of(table, table.numbers(["abc"])).tolist() == [[3]]


@pytest.mark.parametrize("limit", ["MAX_SPELLINGS", "MAX_BYTES"])
def test_a_full_table_is_replaced_and_freed(monkeypatch, limit):
    monkeypatch.setattr(module, "_current", Spellings())
    monkeypatch.setattr(module, limit, 3)
    full = weakref.ref(Chunks([ParsedText("one two three four")]).spellings)
    assert len(current_spellings()) == 0
    gc.collect()
    assert full() is None


def test_long_lists_of_facts_fill_a_table_too(monkeypatch):
    def thousand_each(_, strings):
        return np.zeros(1000 * len(strings), np.uint8), [1000] * len(strings)

    monkeypatch.setattr(module, "MAX_BYTES", 1500)
    table, lists = Spellings(), FactLists(thousand_each, np.zeros(0, np.uint8))
    lists.of(table, table.numbers(["a"]))
    assert not table.is_full
    lists.of(table, table.numbers(["b"]))
    assert table.is_full


@given(st.lists(st.text(st.sampled_from("ab1-(. \n\u3000\x1c\ud800😀β"), max_size=12)))
def test_chunks_and_words_are_those_of_each_text_alone(texts):
    chunks = Chunks(list(map(ParsedText, texts)))
    for number, text in enumerate(texts):
        own = slice(*chunks.text_bounds[number : number + 2])
        starts = (chunks.starts[own] - chunks.origins[number]).tolist()
        assert starts == [found.start() for found in re.finditer(r"\S+", text)]
        assert chunks.spellings.strings(chunks.numbers[own]) == text.split()
        words = chunks.words[slice(*chunks.text_word_bounds[number : number + 2])]
        assert chunks.spellings.strings(words) == WORD.findall(text)
