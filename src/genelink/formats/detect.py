"""Recognize an input's format from its start, and name the kinds that aren't read."""

from __future__ import annotations

import re

from genelink.formats.json_stream import REMARK
from genelink.formats.source import Source, UnreadableError
from genelink.formats.tables import header

_EXTENSIONS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".pubtator": "pubtator",
    ".csv": "csv",
    ".tsv": "tsv",
    ".ris": "ris",
    ".nbib": "medline",
}
_NEVER_PROSE = (".xml", ".nxml", ".json", ".pdf", ".xlsx", ".parquet", ".zip", ".tar", ".tgz")
_HEAD_LINES = 200
_LINE_START = 2000
_LONGEST_CAPTION = 300
_PREAMBLE_LINES = 5
"""A heading, a comment or a damaged record may stand above the first good one."""
_AS_TEXT = "Save it as plain text."
_AS_EXPORT = "Export the records as RIS, MEDLINE or CSV."
_OVERRIDE = "If it is prose after all, add --from text."

_BINARY_FORMATS = [
    (rb"\s*%PDF-", "pdf"),
    (rb"PAR1[\0\x15]", "parquet"),
    (rb"PK(?:\x03\x04|\x05\x06)", "zip"),
    (rb"(?s).{257}ustar(?:\0|  \0)", "tar"),
]
_FOREIGN_SIGNATURES = [
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Word or Excel file", "Save it as text or xlsx."),
    (rb"\{\\rtf", "an RTF document", _AS_TEXT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*", "an image", "Run OCR on it first."),
    (rb"7z\xbc\xaf|Rar!\x1a", "a 7-Zip or RAR archive", "Unpack it first."),
]
# An abstract may open with a tag for bold or italics, and is still prose.
_MARKUP = re.compile(
    r"<(?!(?:[biu]|su[bp]|em|strong)>)(?:[?!]|[A-Za-z][\w:.-]*(?:>|/>|\s+[\w:-]+\s*=|\s*$))"
)
_HTML = re.compile(r"(?i)<(?:!doctype\s+)?html\b")
_XML_FORMATS = [
    (
        r"<(?:Pubmed(?:Book)?Article|MedlineCitation|BookDocument)(?:Set)?[\s/>]|<DeleteCitation>",
        "pubmed",
    ),
    (r"<pmc-articleset[\s/>]|<(?:front|processing-meta)[\s>]|<!DOCTYPE article\b", "jats"),
    (r"<collection\b[^<>]*(?:/>|>\s*<(?:source|date|key|infon|document|/))|<passage>", "bioc-xml"),
    (r"<article\b[^<>]*>\s*<body>", "jats"),
]
# An array, or an object whose first line isn't its last.
_JSON_OPENING = re.compile(
    r'\[\s*(?:\]\s*$|\{\s*"|"[^"]*"\s*[,\]])|\{[ \t]*[\r\n]\s*"|\{"[^\r\n]*[,\[{][ \t]*[\r\n]\s*"'
)
_JSON_COLLECTION = re.compile(r'\{[^\[]*"(?:documents|PubTator3)"\s*:\s*\[')
_JSON_RECORD = re.compile(r"""\{\s*["']""")
_PUBTATOR_TITLE = re.compile(r"[^|\t]*\|[ta]\||\d+\|T\|[^|]*$")
# Exports may open with a few lines about the search, so these are looked for in the whole head.
_MARKERS = [(r"TY {1,2}- [A-Za-z]+\s*$", "ris"), (r"PMID- *\d+\s*$|PMC - PMC\d+\s*$", "medline")]
_FOREIGN_MARKERS = [
    (r"@[A-Za-z]+\{[^\s,]*,", "a BibTeX file", _AS_EXPORT),
    (r"%0 [A-Z][a-z]+", "an EndNote tagged file", _AS_EXPORT),
    (r"FN (?:Clarivate|Thomson|ISI)", "a Web of Science tagged file", _AS_EXPORT),
    (r"T\d+\t\S+ \d+ \d+[\t;]", "a brat annotation file", "Name it NAME.ann, beside NAME.txt."),
    (r"##(?:fileformat=VCF|gff-version)|LOCUS {3}", "genomic data", "Give text instead."),
    (r"#tax_id\t|format-version: \d", "a gene or ontology table", "See `genelink kb build`."),
]
_SEQUENCE = re.compile(r"[>@]\S.*\n[A-Za-z*-]{30,}\r?(?:\n|$)")
_ROW_WITH_ID = re.compile(r'"?(?:PMC)?\d{4,}"?(?:\t|[,;]\S)')
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def detect(source: Source) -> str:
    """The name of the source's format. Only prose is taken for plain text."""
    if format := binary_format(source):
        return format
    if source.open_twin or source.extension == ".ann":
        return "brat"
    if format := marked_format(source):
        return format
    lines = _first_lines(source)
    if source.text_columns or _is_table(lines):
        return "tsv" if source.extension == ".tsv" else "csv"
    _refuse_other_kinds(source, lines)
    if _has_even_columns(lines):
        return "csv"
    return _EXTENSIONS.get(source.extension, "text")


def marked_format(source: Source) -> str | None:
    """The format of a text whose markup or tags say what it is, unlike a table's or prose."""
    head, lines = source.head.lstrip(), _first_lines(source)
    if lines and _MARKUP.match(lines[0]):
        return _xml_format(source)
    content = head[head.index(next((line for line in lines if not REMARK.match(line)), "")) :]
    if _JSON_OPENING.match(content) or _JSON_COLLECTION.match(content):
        return "json"
    for line in lines[:_PREAMBLE_LINES]:
        if _JSON_RECORD.match(line):
            return "jsonl"
        if _PUBTATOR_TITLE.match(line):
            return "pubtator"
        if line.startswith(("<?xml", "<!DOCTYPE", "<PubmedArticle", "<collection>")):
            return _xml_format(source)
    for pattern, format in _MARKERS:
        if any(re.match(pattern, line) for line in lines):
            return format
    return None


def _first_lines(source: Source) -> list[str]:
    split = re.split(r"\r\n?|\n", source.head.lstrip(), maxsplit=_HEAD_LINES)[:_HEAD_LINES]
    # Tabs at the end of a line are a table's empty cells.
    return [line.lstrip()[:_LINE_START].rstrip(" ") for line in split if line.strip()]


def binary_format(source: Source) -> str | None:
    """The format, if it isn't text. Raises for the binary kinds that aren't read."""
    for signature, kind, advice in _FOREIGN_SIGNATURES:
        if re.match(signature, source.opening):
            raise _unread(source, kind, advice)
    format = next((name for sign, name in _BINARY_FORMATS if re.match(sign, source.opening)), None)
    if format != "zip":
        return format
    names = source.zip.namelist()
    if "xl/workbook.xml" in names:
        return "xlsx"
    if "[Content_Types].xml" in names or "mimetype" in names:
        kind = "a Word, PowerPoint, OpenDocument or EPUB file"
        raise _unread(source, kind, "Save it as plain text, PDF, CSV or xlsx.")
    return format


def _xml_format(source: Source) -> str:
    if _HTML.search(source.head, 0, 1000):
        raise _unread(source, "an HTML page", _AS_TEXT)
    for pattern, format in _XML_FORMATS:
        if re.search(pattern, source.head):
            return format
    raise _unread(source, "XML, but not PubMed's, JATS or BioC", _OVERRIDE)


def _is_table(lines: list[str]) -> bool:
    """A row of column names, or rows that all open with an ID. Prose has spaces after commas."""
    for number, line in enumerate(lines[:20]):
        below = lines[number + 1 : number + 4]
        for separator in header.SEPARATORS:
            if below and not any(separator in row for row in below):
                continue
            cells = [cell.strip('"') for cell in line.split(separator) if cell]
            named = sum(header.normal(cell) in header.KNOWN_NAMES for cell in cells)
            spaced = any(cell.startswith(" ") for cell in cells)
            if len(cells) > 1 and (named == len(cells) or (named and not spaced)):
                return True
        if len(line) > _LONGEST_CAPTION and not line.startswith('"'):
            break  # prose, whatever table is pasted below it
    return len(lines) > 1 and all(map(_ROW_WITH_ID.match, lines[:-1] or lines))


def _has_even_columns(lines: list[str]) -> bool:
    """Short names above rows of as many cells: a table, though none of its names is known."""
    for separator in header.SEPARATORS:
        rows = [header.split(line, separator) for line in lines[:10]]
        if len(rows) > 2 and len(rows[0]) > 1 and f"{separator} " not in lines[0]:
            named = all(re.fullmatch(r"[^\W\d][^.]{0,39}", name) for name in rows[0])
            if named and all(len(row) == len(rows[0]) for row in rows):
                return True
    return False


def _refuse_other_kinds(source: Source, lines: list[str]) -> None:
    head = source.head
    if len(_CONTROL.findall(head)) > max(len(head) // 100, 1):
        raise source.unreadable("this is a binary file, not text.")
    if source.extension in _NEVER_PROSE:
        content = "holds other text, as a failed download may" if lines else "is empty"
        raise source.unreadable(f"its name ends in {source.extension}, but it {content}.")
    if _SEQUENCE.match(head):
        raise _unread(source, "a FASTA or FASTQ file", _OVERRIDE)
    for pattern, kind, advice in _FOREIGN_MARKERS:
        if any(re.match(pattern, line) for line in lines):
            raise _unread(source, kind, f"{advice} {_OVERRIDE}")


def _unread(source: Source, kind: str, advice: str) -> UnreadableError:
    return source.unreadable(f"this is {kind}, which genelink doesn't read. {advice}")
