"""The text of an element of PubMed XML or JATS, as a reader would see it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from genelink.formats.xml_stream import Element, local_name

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_SPACED = frozenset(
    "break br caption def def-item disp-formula DispFormula label list-item mspace mtd p td term"
    " th title".split()
)
_UNSEEN = frozenset({"annotation", "annotation-xml", "object-id"})
_TEX_BODY = re.compile(r"(?s)\\begin\{document\}(.*)\\end\{document\}")


def text_of(element: Element | None, leave_out: Collection[str] = ()) -> str:
    """Inline markup is dropped and its text kept. Each run of white space becomes one space."""
    if element is None:
        return ""
    text = "".join(_pieces(element, leave_out)) if len(element) else element.text or ""
    if "  " in text or "\n" in text or "\t" in text or "\r" in text:
        text = _WHITE_SPACE.sub(" ", text)
    return text.strip()


def _pieces(element: Element, leave_out: Collection[str], math: bool = False) -> Iterator[str]:
    """Within MathML, white space around the tokens is only the file's layout."""
    if element.text:
        yield element.text.strip(" \t\r\n") if math else element.text
    children = list(element)
    if local_name(element) == "alternatives":  # the same formula in several notations
        readable = [child for child in children if any(map(str.strip, map(str, child.itertext())))]
        children = sorted(readable, key=lambda child: local_name(child) != "math")[:1]
    for child in children:
        name = local_name(child)
        if name in leave_out:
            yield " "
        elif name == "tex-math":
            body = _TEX_BODY.search(child.text or "")
            yield body[1] if body else child.text or ""
        elif name == "mfenced":
            inner = ("".join(_pieces(part, leave_out, True)) for part in child)
            yield child.get("open", "(") + ",".join(inner) + child.get("close", ")")
        elif name not in _UNSEEN:
            gap = " " if name in _SPACED else ""
            yield " " if _is_raised_citation(child) else gap
            yield from _pieces(child, leave_out, math or name == "math")
            yield gap
        if child.tail:
            yield child.tail.strip() if math else child.tail


def _is_raised_citation(element: Element) -> bool:
    """The number of a reference would otherwise join the word before it, as in BRCA112."""
    name = local_name(element)
    if name == "sup":
        return not element.text and len(element) > 0 and _cites(element[0])
    if name != "xref" or not _cites(element):
        return False
    before, parent = element.getprevious(), element.getparent()
    text = before.tail if before is not None else parent.text if parent is not None else None
    return text[-1].isalnum() if text else before is not None


def _cites(element: Element) -> bool:
    return element.get("ref-type") in ("bibr", "fn", "table-fn")
