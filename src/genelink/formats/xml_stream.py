"""The records of an XML file of any size, each parsed alone, so that a broken one costs no other.

The parser never sees the DOCTYPE, so no DTD is loaded and no entity of the file's is expanded.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from html.entities import html5
from typing import NamedTuple

from lxml import etree

from genelink.document import Document
from genelink.formats.source import MalformedError, Source, character_fault
from genelink.formats.streams import CHUNK

Element = etree._Element

_LOOKAHEAD = 256
"""Longer than any tag's name, so that none is cut by the end of a chunk."""
_MAX_COMMENT = 1 << 20
_CLOSER_OR_OPENER = {
    b"<!--": re.compile(rb"-->|<!--"),
    b"<![CDATA[": re.compile(rb"\]\]>|<!\[CDATA\["),
}
_NAMESPACE = re.compile(rb"""xmlns:([A-Za-z][\w.-]*)\s*=\s*["']([\w:/.#-]+)["']""")
_USUAL_PREFIXES = (b"ali", b"mml", b"xlink", b"xsi")
_ENTITY = re.compile(rb"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)")
_ROOT = re.compile(rb"(?s)<!--.*?(?:-->|\Z)|<([A-Za-z][\w:.-]*)")
_FIRST_ID = re.compile(rb"<(?:PMID|id|article-id)\b[^<>]{0,99}>([\w.-]{1,40})<")


class _Record(NamedTuple):
    line: int
    markup: bytes
    fault: str | None = None


class XmlRecords:
    """Finds the elements with these names, which must not lie within one another."""

    def __init__(self, source: Source, *names: str) -> None:
        self._source, self._stream = source, source.utf8()
        self._names = [name.encode() for name in names]
        self._token = re.compile(
            rb"<(?:(/?)(%b)(?=[\s/>])[^<>]{0,%d}>?|!--|!\[CDATA\[)"
            % (b"|".join(self._names), _LOOKAHEAD // 2)
        )
        self._buffer, self._ended = bytearray(), False
        self._line = 1
        """Of the start of the buffer."""
        self.preamble = b""
        """What stands before the first record."""
        self._parser = etree.XMLParser(
            encoding="utf-8",
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
        )
        self._wrapper = b""

    def documents(self, convert: Callable[[Element], Iterable[Document]]) -> Iterator[Document]:
        for record in self._split():
            try:
                if record.fault:
                    raise MalformedError(record.fault)
                element = self.parse(record.markup, record.line)[0]
                documents = [self._source.checked(found) for found in convert(element)]
            except MalformedError as error:
                named = _FIRST_ID.search(record.markup, 0, 4000)
                prefix = f"record {named[1].decode()}: " if named else ""
                self._source.skip(record.line, f"{prefix}{error}")
            else:
                yield from documents

    def parse(self, markup: bytes, line: int = 1) -> Element:
        """An element that holds the markup, with the namespace prefixes of the file declared."""
        if not self._wrapper:
            prefixes = {prefix: b"urn:" + prefix for prefix in _USUAL_PREFIXES}
            prefixes |= dict(_NAMESPACE.findall(self.preamble))
            self._wrapper = b"<r %b>" % b" ".join(b'xmlns:%b="%b"' % x for x in prefixes.items())
        try:
            try:
                return etree.fromstring(b"%b%b</r>" % (self._wrapper, markup), self._parser)
            except etree.XMLSyntaxError:  # JATS's DTD names the same characters as HTML does
                markup = _ENTITY.sub(_spell_out, markup)
                return etree.fromstring(b"%b%b</r>" % (self._wrapper, markup), self._parser)
        except etree.XMLSyntaxError as error:
            fault = character_fault(markup.decode("utf-8", "surrogateescape"))
            reason = re.split(r",? (?:line \d|use XML_PARSE|try XML_PARSE)", error.msg)[0].strip()
            place = line + (error.lineno or 1) - 1
            raise MalformedError(fault or f"broken XML on line {place}: {reason}.") from error

    def _split(self) -> Iterator[_Record]:
        """An open record always starts the buffer."""
        inside, at, oversize = None, 0, False
        while True:
            token = self._token.search(self._buffer, at)
            if not self._ended and (not token or token.start() > len(self._buffer) - _LOOKAHEAD):
                at = max(at, len(self._buffer) - _LOOKAHEAD)
                if inside and (fault := self._source.record_fault(at)):
                    yield _Record(self._line, bytes(self._buffer[:4000]), fault)
                    inside, oversize = None, True
                if not inside and at > CHUNK:
                    self._pass_over(at)
                    at = 0
                self._fill()
            elif not token:
                break
            elif not token[2]:
                at = self._after_comment(bytes(token[0]), token.end())
            elif token[1]:
                name, line, at = bytes(token[2]), self._line, token.end()
                if name == inside:
                    yield _Record(line, self._take(at))
                else:
                    markup = self._take(at)
                    if not oversize:
                        fault = f"</{name.decode()}> ends a record whose start is damaged."
                        yield _Record(line if inside else self._line, markup, fault)
                inside, at, oversize = None, 0, False
            else:
                name, empty, line = bytes(token[2]), token[0].endswith(b"/>"), self._line
                at = len(token[0])
                if inside:
                    fault = f"<{inside.decode()}> is never closed."
                    yield _Record(line, self._take(token.start()), fault)
                else:
                    self._pass_over(token.start())
                inside, oversize = None if empty else name, False
                if empty:
                    yield _Record(self._line, self._take(at))
                    at = 0
        yield from self._check_ending(inside)

    def _check_ending(self, inside: bytes | None) -> Iterator[_Record]:
        damage, line = self._source.take_damage(), self._line
        if inside:
            fault = damage or "the file ends inside this record."
            yield _Record(line, bytes(self._buffer), fault)
            return
        tail = self._pass_over(len(self._buffer))
        root = next((found[1] for found in _ROOT.finditer(self.preamble) if found[1]), None)
        whole = not root or root in self._names or b"</" + root in tail or root + b"/>" in tail
        if damage or not whole:
            fault = damage or "the file ends before its XML does, so records may be missing."
            yield _Record(self._line, b"", fault)

    def _after_comment(self, opener: bytes, at: int) -> int:
        """One that is never closed hides nothing, so that it costs only its own record."""
        while not self._ended and len(self._buffer) < at + _MAX_COMMENT:
            self._fill()
        found = _CLOSER_OR_OPENER[opener].search(self._buffer, at, at + _MAX_COMMENT)
        return found.end() if found and found[0] != opener else at

    def _fill(self) -> None:
        more = self._stream.read(CHUNK)
        self._buffer += more
        self._ended = not more

    def _take(self, size: int) -> bytes:
        taken = bytes(self._buffer[:size])
        del self._buffer[:size]
        self._line += taken.count(b"\n")
        return taken

    def _pass_over(self, size: int) -> bytes:
        taken = self._take(size)
        self.preamble = self.preamble or taken or b" "
        return taken


def _spell_out(entity: re.Match[bytes]) -> bytes:
    characters = html5.get(entity[1].decode()) if entity[1] else None
    return b"".join(b"&#%d;" % ord(one) for one in characters) if characters else entity[0]


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
