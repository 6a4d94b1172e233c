"""The gene symbols that a spreadsheet may have turned into a date."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from datetime import date, timedelta

from genelink.text.keys import DASHES

# In English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = [
    names.split()
    for names in (
        "january januar janvier enero gennaio janeiro januari",
        "february februar fevrier febrero febbraio fevereiro februari",
        "march marz mrz mars marzo marco maart mrt",
        "april avril abril aprile",
        "may mai mayo maggio maio mei",
        "june juni juin junio giugno junho",
        "july juli juillet julio luglio julho",
        "august aout agosto augustus",
        "september septembre septiembre settembre setembro",
        "october oktober octobre octubre ottobre outubro",
        "november novembre noviembre novembro",
        "december dezember decembre diciembre dicembre dezembro",
    )
]


def _abbreviations(name: str) -> list[str]:
    return [name[:length] for length in range(3, len(name) + 1)]


_MONTH_OF = {
    word: number
    for number, names in enumerate(_MONTHS, 1)
    for name in names
    for word in _abbreviations(name)
}
_BETWEEN = rf"[{DASHES}/., ]{{1,2}}"
_YEAR = rf"(?:{_BETWEEN}(?P<year>\d{{4}}|\d\d))?"
_DAY_FIRST = re.compile(rf"(?P<day>\d\d?){_BETWEEN}(?P<month>[a-z]{{3,9}})\.?{_YEAR}")
_MONTH_FIRST = re.compile(rf"(?P<month>[a-z]{{3,9}}){_BETWEEN}(?P<day>\d\d|\d{{4}}){_YEAR}")
# A year has two digits or four, so 14-3-3 and the EC number 1.1.1 are no dates.
_NUMBERS = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d\d|\d{4})")
_TIME = re.compile(r"[t ]0?0:00(?::00(?:\.0+)?)?z?$")
_SERIAL = re.compile(r"(\d{5})(?:\.0+)?")
_DAY_ZERO = date(1899, 12, 30)
_YEARS = range(1990, 2050)


def symbols_behind(cell: str) -> list[str] | None:
    """The spellings that become this date when typed into a spreadsheet, or None if it is none.

    `SEPT2` becomes the 2nd of September or, in some locales, the 1st of September 2002.
    """
    plain = unicodedata.normalize("NFKD", cell.lower())
    plain = _TIME.sub("", "".join(c for c in plain if not unicodedata.combining(c)))
    readings = list(_readings(plain))
    if not readings:
        return None
    symbols = []
    for word, day, year in readings:
        month = _MONTH_OF[word]
        numbers = [day, year % 100] if day == 1 and year else [day]
        stems = [word, *_abbreviations(_MONTHS[month - 1][0])]
        symbols += [f"{stem.upper()}{number}" for number in numbers for stem in stems]
    return list(dict.fromkeys(symbols))


def _readings(text: str) -> Iterator[tuple[str, int, int]]:
    """The month's name, the day and the year, which is 0 if none is written."""
    if named := _DAY_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text):
        if named["month"] in _MONTH_OF:
            yield named["month"], int(named["day"]) % 100, int(named["year"] or 0)
    elif serial := _SERIAL.fullmatch(text):
        when = _DAY_ZERO + timedelta(int(serial[1]))
        if when.year in _YEARS:
            yield _MONTHS[when.month - 1][0], when.day, when.year
    elif _NUMBERS.fullmatch(text):
        first, second, third = map(int, re.split("[-/.]", text))
        orders = [(second, first, third), (first, second, third)]
        for month, day, year in [(second, third, first)] if first > 31 else orders:
            if 1 <= month <= 12 and 1 <= day <= 31:
                yield _MONTHS[month - 1][0], day, year
