"""Plain text: the whole input is one document."""

from __future__ import annotations

import io
from collections.abc import Iterator

from genelink.document import Document
from genelink.formats.source import Source


def read(source: Source) -> Iterator[Document]:
    """The text with its line endings as they are, under its file's name."""
    text = io.StringIO(newline="")
    for line in source:
        text.write(line.text)
        if fault := line.fault or source.text_fault(text.tell()):
            source.skip(line.number, fault)
            return
    yield Document(text.getvalue(), source.stem)
