"""JATS, the XML of PubMed Central: a paper is one document, with a passage for each part."""

from __future__ import annotations

from collections.abc import Iterator

from genelink.document import Document
from genelink.formats.markup import text_of
from genelink.formats.passages import Part, join
from genelink.formats.source import MalformedError, Source
from genelink.formats.xml_stream import Element, XmlRecords, local_name

_LEFT_OUT = frozenset(
    "ref-list object-id alt-text permissions contrib-group sec-meta kwd-group".split()
)
_FLOATS = frozenset(
    "array boxed-text def-list disp-quote fig fig-group list media supplementary-material table"
    " table-wrap table-wrap-group".split()
)
"""What may stand within a paragraph without being part of its sentences."""
_PROSE = frozenset("attrib code def-item disp-formula p preformat verse-line".split())
_PASSAGE_TYPES = {
    "fig": "fig_caption",
    "fig-group": "fig_caption",
    "table-wrap": "table_caption",
    "table-wrap-foot": "table_footnote",
    "fn-group": "footnote",
}


def read(source: Source) -> Iterator[Document]:
    def convert(article: Element) -> Iterator[Document]:
        document = _paper(article)
        document.id = document.id or source.stem
        yield document

    return XmlRecords(source, "article").documents(convert)


def _paper(article: Element) -> Document:
    if not any(local_name(child) in ("front", "body") for child in article):
        raise MalformedError("this <article> has no <front> or <body>, so it is not JATS.")
    ids = {
        id.get("pub-id-type"): text_of(id)
        for id in article.iterfind("{*}front/{*}article-meta/{*}article-id")
    }
    pmcid = ids.get("pmcid") or ids.get("pmc")
    fields = {
        "pmid": ids.get("pmid"),
        "pmcid": pmcid and "PMC" + pmcid.removeprefix("PMC"),
        "doi": ids.get("doi"),
        "journal": text_of(article.find("{*}front/{*}journal-meta//{*}journal-title")),
        "year": text_of(article.find("{*}front/{*}article-meta/{*}pub-date/{*}year")),
    }
    parts = (part for part in _parts(article, "paragraph", "") if part.text)
    document = join(parts, fields["pmcid"] or fields["pmid"] or fields["doi"])
    document.extras["fields"] = {name: value for name, value in fields.items() if value}
    return document


def _parts(element: Element, kind: str, section: str) -> Iterator[Part]:
    """`kind` is the type of the passages here, and `section` the outermost heading."""
    name = local_name(element)
    if name in _LEFT_OUT:
        return
    if name in ("front", "front-stub"):
        yield from _front(element)
    elif name in _PROSE:
        yield Part(text_of(element, _FLOATS), kind, section)
        for floating in _floats(element):
            yield from _parts(floating, kind, section)
    elif name in ("tr", "row"):
        yield Part("\t".join(text_of(cell) for cell in element).strip("\t"), "table", section)
    elif name in ("title", "label"):
        yield Part(text_of(element), "heading" if kind == "paragraph" else kind, section)
    else:
        if name in ("sec", "app", "ack"):
            section = section or text_of(element.find("{*}title"))
        kind = _PASSAGE_TYPES.get(name, kind)
        if (element.text or "").strip() or any((child.tail or "").strip() for child in element):
            yield Part(text_of(element), kind, section)
            return
        for child in element:
            yield from _parts(child, kind, section)


def _front(front: Element) -> Iterator[Part]:
    meta = front.find("{*}article-meta")
    meta = front if meta is None else meta
    for titles in meta.iterchildren("{*}title-group"):
        both = titles.iterchildren("{*}article-title", "{*}subtitle")
        yield Part(": ".join(filter(None, map(text_of, both))), "title")
    for abstract in meta.iterchildren("{*}abstract", "{*}trans-abstract"):
        yield from _parts(abstract, "abstract", "Abstract")
    for group in meta.iterchildren("{*}kwd-group"):
        yield Part("; ".join(text_of(word) for word in group.iter("{*}kwd")), "keywords")


def _floats(element: Element) -> Iterator[Element]:
    for child in element:
        if local_name(child) in _FLOATS:
            yield child
        else:
            yield from _floats(child)
