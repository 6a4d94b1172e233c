"""Texts mark the network's spans with brackets."""

import re

import pytest

from genelink.document import Span
from genelink.recognize.neural.repeats import spread_names
from genelink.recognize.neural.series import join_series


def tidied(marked, tidy, *more, **fields):
    text = re.sub(r"[\[\]]", "", marked)
    spans = [
        Span(found.start() - 2 * n, found.end() - 2 * n - 2, **fields)
        for n, found in enumerate(re.finditer(r"\[.*?\]", marked))
    ]
    return [text[span.start : span.end] for span in tidy(text, spans, *more)]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Smad1]/3/5 rose", ["Smad1/3/5"]),
        ("[MMP-2] and [-9] rose", ["MMP-2 and -9"]),
        ("[cathepsins B], D, and L rose", ["cathepsins B, D, and L"]),
        ("[claudin-1] to [claudin-4] rose", ["claudin-1 to claudin-4"]),
        ("the [type 2 receptor] for [angiotensin II]", ["type 2 receptor for angiotensin II"]),
        ("[BRCA1] and [TP53]", ["BRCA1", "TP53"]),
        ("[BRCA1] and 77 others", ["BRCA1"]),
        ("[Smad1] and 5 mM salt", ["Smad1"]),
        ("[Smad1] and 2.5 units", ["Smad1"]),
        ("[Smad1] or 3% serum", ["Smad1"]),
        ("with [Smad1], 3 died", ["Smad1"]),
        ("[cathepsin B] and D. melanogaster", ["cathepsin B"]),
    ],
)
def test_a_series_is_joined_only_if_its_members_are_genes(shipped_table, marked, expected):
    assert tidied(marked, join_series, shipped_table.has_name) == expected


@pytest.mark.parametrize(
    ("marked", "count"),
    [
        ("[AKT1] and [AKT1], then AKT1-null", 3),
        ("[AKT1] and [AKT1], then AKT12 or pAKT1", 2),
        ("[AKT1] and [AKT1], then [AKT1 kinase]", 3),
        ("[SET] but SET, SET and SET", 1),
        ("[Notch] and [Notch], then Notch", 2),
    ],
)
def test_a_symbol_spreads_to_its_other_uses_if_most_were_marked(marked, count):
    assert len(tidied(marked, spread_names)) == count


def test_a_tentative_name_does_not_spread():
    assert len(tidied("[AKT1] and [AKT1], then AKT1", spread_names, tentative=True)) == 2
