"""Keeping text from becoming a formula in a spreadsheet, and undoing that."""

from __future__ import annotations

import re

FIRST_COLUMN = "document_id"
"""Opens the header of each table that genelink writes."""
# Text that already has apostrophes there gets one more, so that exactly one can be taken off.
_RISKY = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def neutralize(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def restore(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
