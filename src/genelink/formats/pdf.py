"""The text of a PDF, as one document with a passage for each page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from genelink.document import Document
from genelink.extras import needs_extra
from genelink.formats.passages import Part, join
from genelink.formats.source import Source

with needs_extra("pdf", "Reading a PDF"):
    import pypdfium2

# PDFium joins a word that a hyphen splits over two lines, and leaves this mark in its place.
_SPLIT_WORD = re.compile("(?<=[a-z]{2})[\x02\ufffe](?=[a-z]{2})")
_CHARACTERS = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\r": None, "\0": None}
    | {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)


def read(source: Source) -> Iterator[Document]:
    pages, length = [], 0
    try:
        pdf = pypdfium2.PdfDocument(source.seekable)
    except pypdfium2.PdfiumError as error:
        raise source.unreadable(f"this PDF is damaged or needs a password. {error}") from error
    try:
        for index in range(len(pdf)):
            try:
                text = pdf[index].get_textpage().get_text_range()
            except pypdfium2.PdfiumError as error:
                source.skip(index + 1, str(error), "page")
                continue
            if text := _SPLIT_WORD.sub("", text).translate(_CHARACTERS).strip():
                pages.append(Part(text, "page", f"Page {index + 1}"))
            length += len(text) + 2
            if fault := source.text_fault(length):
                source.skip(index + 1, fault, "page")
                return
    finally:
        pdf.close()
    if not pages:
        raise source.unreadable("this PDF holds no text. If it is a scan, run OCR on it first.")
    yield join(pages, source.stem)
