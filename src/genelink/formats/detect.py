"""Recognize an input's format from its first lines, and name the kinds that aren't read."""

from __future__ import annotations

import re
from itertools import islice
from pathlib import PurePath

from genelink.errors import InputError
from genelink.formats.source import Source

EXTENSIONS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".pubtator": "pubtator"}

_HEAD_LINES = 200
_LINE_START = 2000
_PREAMBLE_LINES = 5
"""A heading, a comment or a damaged record may stand above the first good one."""
_CONVERT = "Convert it to plain text, JSON Lines or PubTator."
_UNPACK = "Unpack it first, or pipe its content in."
_OVERRIDE = "If it is one of those after all, say which with --from."

_SIGNATURES = [
    (rb"\x1f\x8b", "gzip-compressed", _UNPACK),
    (rb"BZh[1-9]1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd", "compressed", _UNPACK),
    (rb"PK\x03\x04", "a ZIP archive, or a Word or Excel file", _CONVERT),
    (rb"%PDF-", "a PDF", _CONVERT),
    (rb"\{\\rtf", "an RTF document", _CONVERT),
    (rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}", "UTF-16 or UTF-32", "Save it as UTF-8."),
]
_OPENINGS = [
    # An abstract may open with a tag for bold or italics, and is still prose.
    (
        r"<(?!(?:[biu]|su[bp]|em|strong)>)(?:[?!]|[A-Za-z][\w:.-]*(?:>|/>|\s+[\w:-]+\s*=|$))",
        "XML or HTML",
    ),
    (r'\{.*"(?:PubTator3|passages)"\s*:\s*\[', "BioC JSON"),
    (r'[\[{]$|\[\s*(?:\{\s*"|\{$|"[^"]*"\s*[,\]])', "JSON, but not with one record a line"),
]
# Exports may open with a few lines about the search, so these are looked for in the whole head.
_MARKERS = [
    (r"TY  - [A-Z]+\s*$", "a RIS export"),
    (r"PMID- \d+\s*$", "a MEDLINE (nbib) export"),
    (r"@[A-Za-z]+\{[^\s,]*,", "a BibTeX file"),
    (r"T\d+\t\S+ \d+ \d+[\t;]", "a brat annotation file"),
]
_JSON_RECORD = re.compile(r"""\{\s*["']""")
_PUBTATOR_TITLE = re.compile(r"[^|\t]*\|[ta]\||\d+\|T\|[^|]*$")
_COLUMN_NAMES = frozenset({"abstract", "doi", "id", "pmid", "text", "title"})
_ROW_WITH_ID = re.compile(r'"?\d{4,}"?(?:\t|[,;]\S)')


def detect(source: Source) -> str:
    """The name of the source's format. Only prose is taken for plain text."""
    extension = PurePath(source.name).suffix.lower()
    head: list[str] = []
    peeked = 0
    for line in islice(source.peek(), _HEAD_LINES):
        if source.text_fault(peeked):
            break
        peeked += len(line.text)
        start = line.content[:_LINE_START].strip()
        if not start:
            continue
        if not head:
            _check_opening(source, line.content[:_LINE_START])
        if len(head) < _PREAMBLE_LINES and _JSON_RECORD.match(start):
            return "jsonl"
        if len(head) < _PREAMBLE_LINES and _PUBTATOR_TITLE.match(start):
            return "pubtator"
        head.append(start)
    if any("\0" in line for line in head):
        raise InputError(f"{source.name} is a binary file, not text. {_CONVERT}")
    for pattern, kind in _MARKERS:
        if any(re.match(pattern, line) for line in head):
            raise _unread(source, kind)
    if extension in (".csv", ".tsv") or _is_table(head):
        raise _unread(source, "a table (CSV or TSV)")
    return EXTENSIONS.get(extension, "text")


def _check_opening(source: Source, line: str) -> None:
    raw = line.encode("utf-8", "surrogateescape")
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, raw):
            raise InputError(f"{source.name} is {kind}, which genelink doesn't read. {advice}")
    for pattern, kind in _OPENINGS:
        if re.match(pattern, line.strip()):
            raise _unread(source, kind)


def _is_table(head: list[str]) -> bool:
    """A row of column names, or rows that all open with an ID. Prose has spaces after commas."""
    for line in head[:10]:
        cells = [cell.strip('"').lower() for cell in re.split(r"[,;\t|]", line) if cell]
        named = sum(cell.strip() in _COLUMN_NAMES for cell in cells)
        spaced = any(cell.startswith(" ") for cell in cells)
        if len(cells) > 1 and (named == len(cells) or (named and not spaced)):
            return True
    return len(head) > 1 and all(map(_ROW_WITH_ID.match, head))


def _unread(source: Source, kind: str) -> InputError:
    return InputError(
        f"{source.name} is {kind}, which genelink doesn't read. {_CONVERT} {_OVERRIDE}"
    )
