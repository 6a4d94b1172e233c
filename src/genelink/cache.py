"""A bounded cache for the words and names that recur in text."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


class TextCache(dict[str, Value]):
    """Computes a missing key's value, and starts afresh when full.

    Unlike `lru_cache`, a hit is a plain dictionary look-up, and long keys are not kept, so
    that memory stays bounded on any text.
    """

    def __init__(self, compute: Callable[[str], Value], size: int, max_length: int = 40) -> None:
        self._compute = compute
        self._size = size
        self._max_length = max_length

    def __missing__(self, key: str) -> Value:
        value = self._compute(key)
        if len(key) <= self._max_length:
            if len(self) >= self._size:
                self.clear()
            self[key] = value
        return value
