"""Choose, from Cellosaurus, the cell lines that running text is likely to name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from genelink.kb.readers import CellLine
from genelink.text.keys import name_key

_MAX_SERIES = 400
_MAX_KEY_LENGTH = 14
_MAX_WORDS = 3
_HOMONYM_NOTE = re.compile(r" \[.*\]$")  # as in "PC-3 [Human lung carcinoma]"


def cell_line_keys(cell_lines: Iterable[CellLine]) -> dict[str, tuple[str, int]]:
    """Spelling and taxon by name key. A shared name goes to the most cited line.

    Most entries are catalogue items in long series (GM01234, "HAP1 TP53 (-)"), which are kept
    only if several papers cite them.
    """
    ranked = sorted(
        cell_lines, key=lambda line: (-line.references, not line.taxon, "[" in line.name)
    )
    series = Counter(_series(line.name) for line in ranked)
    kept = [x for x in ranked if x.references > 2 or series[_series(x.name)] <= _MAX_SERIES]
    names = [(line.name, line.taxon) for line in kept]
    names += [(name, line.taxon) for line in kept for name in line.synonyms]
    keys: dict[str, tuple[str, int]] = {}
    for spelling, taxon in names:
        name = _HOMONYM_NOTE.sub("", spelling)
        key = name_key(name)
        if (
            1 < len(key) <= _MAX_KEY_LENGTH
            and len(name.split()) <= _MAX_WORDS
            and not key.isdigit()
        ):
            keys.setdefault(key, (name, taxon))
    return keys


def _series(name: str) -> str:
    """Names with long serial numbers or a shared first word form a series; short ones don't."""
    first, _, rest = name.partition(" ")
    if rest and not rest[0].isdigit():
        return f"{first} *"
    return re.sub(r"\d{4,}", "#", name)
