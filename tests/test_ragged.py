from collections import Counter
from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genelink.ragged import bounds_of, distinct, ranges, run_bounds, slices, tally

NUMBERS = st.lists(st.integers(-2, 5))


def ints(values):
    return np.array(values, np.int64)


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 4))))
def test_ranges_lie_end_to_end(pairs):
    starts, lengths = ints(pairs).reshape(-1, 2).T
    assert ranges(starts, lengths).tolist() == [
        n for at, size in pairs for n in range(at, at + size)
    ]


@given(NUMBERS)
def test_runs_and_distinct_values(values):
    runs = [values[run] for run in slices(run_bounds(ints(values)))]
    assert runs == [list(run) for _, run in groupby(values)]
    assert distinct(ints(values)).tolist() == sorted(set(values))


@given(st.lists(NUMBERS))
def test_each_list_is_tallied_by_itself_without_its_negative_values(lists):
    flat = ints([value for values in lists for value in values])
    values, counts, bounds = tally(flat, bounds_of(list(map(len, lists))))
    found = [list(zip(values[own], counts[own], strict=True)) for own in slices(bounds)]
    assert found == [sorted(Counter(v for v in own if v >= 0).items()) for own in lists]
