"""The kinds of genes, names and keys in a gene table."""

from __future__ import annotations

from enum import IntEnum, IntFlag
from typing import NamedTuple

PART = "genes"
FORMAT_VERSION = 1


class GeneType(IntEnum):
    PROTEIN_CODING = 0
    NCRNA = 1
    PSEUDO = 2
    OTHER = 3


class NameKind(IntFlag):
    SYMBOL = 1
    SYNONYM = 2
    FULL_NAME = 4
    OTHER_NAME = 8
    FORMER = 16
    LITERATURE = 32


class KeyFlag(IntFlag):
    """What a key names. The first three are about human, mouse and rat."""

    SYMBOL = 1
    SYNONYM = 2
    LONG_NAME = 4
    OTHER_SPECIES = 8
    FAMILY = 16
    CELL_LINE = 32
    SPECIES = 64
    WELL_KNOWN = 128


class SpeciesForm(IntEnum):
    """How a species name is written. A key has lost that: `A. major` meets `a major`."""

    SCIENTIFIC = 0
    COMMON = 1
    GENUS = 2
    ACRONYM = 3
    ABBREVIATED = 4


class NameEntry(NamedTuple):
    """One spelling of one gene's name."""

    row: int
    name: str
    kind: int  # NameKind bits
