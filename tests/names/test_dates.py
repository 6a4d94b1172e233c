import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.names.dates import symbols_behind


@pytest.mark.parametrize(
    "cell",
    [
        *"2-Sep 02-SEP 2-Sep-22 Sep-02 Sep-2002 2022-09-02 2002-09-01 9/2/2022 02.09.2022".split(),
        *["44806", "44806.0", "37500", "2. Sep", "2-sept.", "02/set", "2022-09-02 00:00:00"],
    ],
)
def test_every_way_of_showing_the_date_gives_the_symbol(cell):
    assert {"SEPT2", "SEP2"} <= set(symbols_behind(cell))


@pytest.mark.parametrize(
    ("cell", "symbol"), [("01. Mrz", "MARCH1"), ("1-déc", "DEC1"), ("4-Okt", "OCT4")]
)
def test_months_in_other_languages(cell, symbol):
    assert symbol in symbols_behind(cell)


@pytest.mark.parametrize(
    "cell", ["SEPT2", "Oct-4", "5-HTT", "14-3-3", "7157", "99999", "", "IL-12"]
)
def test_names_and_ids_are_no_dates(cell):
    assert symbols_behind(cell) is None


@given(st.dates(datetime.date(1995, 1, 1), datetime.date(2045, 1, 1)))
def test_a_serial_number_reads_as_its_date(day):
    serial = (day - datetime.date(1900, 3, 1)).days + 61
    assert symbols_behind(str(serial)) == symbols_behind(day.isoformat())


@given(st.text("0123456789-/. Sepé²٣", max_size=12))
def test_any_cell_is_a_date_or_not(cell):
    assert symbols_behind(cell) != []
