"""Joining a document's parts into one text, and finding them in it again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from genelink.document import Document, Passage

BREAK = "\n\n"
"""Sentences never run across an empty line."""
_TITLES = ("title", "front")


class Part(NamedTuple):
    text: str
    type: str = "paragraph"
    section: str = ""


def join(parts: Iterable[Part], id: str | None = None) -> Document:
    """One text with a passage for each part. A title and its abstract are joined by one space."""
    document, pieces, end = Document("", id), [], 0
    for number, part in enumerate(parts):
        after_title = number == 1 and document.passages[0].type.lower() in _TITLES
        if after_title and part.type.lower().startswith("abstract"):
            gap, document.title_end = " ", end
        else:
            gap = BREAK if number else ""
        pieces += [gap, part.text]
        start, end = end + len(gap), end + len(gap) + len(part.text)
        document.passages.append(Passage(start, end, part.type, part.section))
    document.text = "".join(pieces)
    return document


def from_columns(texts: Sequence[str], names: Sequence[str]) -> Document:
    """The text of the columns that a user chose. Several become passages under their names."""
    if len(texts) == 1:
        return Document(texts[0])
    return join(Part(text, name.lower()) for text, name in zip(texts, names, strict=True) if text)


def passages_of(document: Document) -> list[Passage]:
    """The recorded passages, or else the title and the abstract, or else the whole text."""
    if document.passages or document.deleted:
        return document.passages
    length, title_end = len(document.text), document.title_end
    if title_end is None:
        return [Passage(0, length)]
    return [Passage(0, title_end, "title"), Passage(title_end + 1, length, "abstract")]
