"""Reading the tables found in the packages, and writing tab-separated ones."""

from __future__ import annotations

import lzma
import warnings
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import rdata

from genelink.kb.readers import lines


def read_tsv(path: Path, *, header: bool = False) -> Iterator[list[str]]:
    rows = (line.split("\t") for line in lines(path) if line and not line.startswith("#"))
    if header:
        next(rows)
    return rows


def write_tsv(path: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    """Write rows under NCBI's conventions: a commented header, and `-` for an empty field."""
    with path.open("w", encoding="utf-8", newline="\n") as file:
        if header:
            file.write("#" + "\t".join(header.split()) + "\n")
        file.writelines("\t".join(str(field or "-") for field in row) + "\n" for row in rows)


def read_r_table(database: Path, name: str, columns: list[str]) -> list[tuple[Any, ...]]:
    """Columns of a data frame in an R lazy-load database (.rdb), with None for NA."""
    with warnings.catch_warnings(action="ignore"):  # rdata warns about R classes it passes over
        start, length = rdata.read_rds(database.with_suffix(".rdx"))["variables"][name]
        packed = database.read_bytes()[start + 4 : start + length]
        if packed.startswith(b"Z"):
            raw = lzma.decompress(packed[1:], lzma.FORMAT_RAW, filters=[{"id": lzma.FILTER_LZMA2}])
        else:
            raw = zlib.decompress(packed)
        frame = rdata.conversion.convert(rdata.parser.parse_data(raw, extension=".rds"))[columns]
    return list(frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None))
