"""Names of families, complexes and cell lines, which are no single gene's."""

from __future__ import annotations

import re
from collections.abc import Iterable

from genelink.errors import UsageError
from genelink.text.keys import name_key

_PLURAL = re.compile(r"(?:(?<=\w{3}[a-hj-rtv-z])|(?<=\w[A-Z\d]))s$")


class NameList:
    """Holds each name in any case and punctuation, in the singular and the plural."""

    def __init__(self, names: Iterable[str]) -> None:
        if isinstance(names, str):
            raise UsageError("Give the families and cell lines as a list of names, not a string.")
        self._keys = {key for name in names for key in (name_key(name), singular_key(name)) if key}

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._keys or singular_key(name) in self._keys


def singular_key(name: str) -> str:
    return name_key(_PLURAL.sub("", name.strip()))
