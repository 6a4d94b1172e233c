"""Features as packed 32-bit numbers, which take little memory and join into a matrix at once."""

from __future__ import annotations

from collections.abc import Sequence
from struct import Struct

import numpy as np
from numpy.typing import NDArray

Row = bytes


def layout(features: Sequence[str]) -> Struct:
    return Struct(f"{len(features)}f")


def as_matrix(rows: Sequence[Row]) -> NDArray[np.float32]:
    return np.frombuffer(bytearray().join(rows), np.float32).reshape(len(rows), -1)
