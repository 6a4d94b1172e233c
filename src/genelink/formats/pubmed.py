"""PubMed XML: baseline and update files, and what E-utilities return."""

from __future__ import annotations

from collections.abc import Iterator

from genelink.document import Document
from genelink.formats.labels import citation
from genelink.formats.markup import text_of
from genelink.formats.source import MalformedError, Source
from genelink.formats.xml_stream import Element, XmlRecords

_DELETIONS = ("DeleteCitation", "DeleteDocument")


def read(source: Source) -> Iterator[Document]:
    """Articles, books and deletions, in the file's order."""
    wrapped = "<PubmedArticle" in source.head or "<PubmedBookArticle" in source.head
    bare = not wrapped and ("<MedlineCitation" in source.head or "<BookDocument" in source.head)
    names = ("MedlineCitation", "BookDocument") if bare else ("PubmedArticle", "PubmedBookArticle")
    return XmlRecords(source, *names, *_DELETIONS).documents(_convert)


def _convert(record: Element) -> Iterator[Document]:
    if record.tag in _DELETIONS:
        for pmid in record.iterchildren("PMID"):
            deletion = citation("", "", text_of(pmid), pmid_version=_later_version(pmid))
            deletion.deleted = True
            yield deletion
        return
    entry = next(record.iter("MedlineCitation", "BookDocument"), None)
    if entry is None or not (id := text_of(_child(entry, "PMID"))):
        raise MalformedError("the record has no PMID.")
    article = entry if entry.tag == "BookDocument" else _child(entry, "Article")
    title = text_of(_child(article, "ArticleTitle"))
    if title in ("", "[Not Available]."):
        title = text_of(_child(article, "VernacularTitle")) or title
    book_title = text_of(_child(article, "Book", "BookTitle"))
    date = _child(article, "Journal", "JournalIssue", "PubDate")
    date = _child(article, "Book", "PubDate") if date is None else date
    year = text_of(_child(date, "Year")) or text_of(_child(date, "MedlineDate"))[:4]
    listed = _child(record, "PubmedData", "ArticleIdList")
    ids = {} if listed is None else {other.get("IdType"): other.text for other in listed}
    yield citation(
        title or book_title,
        _abstract(_child(article, "Abstract")) or _abstract(_child(entry, "OtherAbstract")),
        id,
        pmid_version=_later_version(_child(entry, "PMID")),
        pmcid=ids.get("pmc"),
        doi=ids.get("doi"),
        journal=text_of(_child(article, "Journal", "Title")) or book_title,
        year=year if year.isdigit() else None,
    )


def _child(element: Element | None, *names: str) -> Element | None:
    """As `find`, at a fraction of its cost."""
    for name in names:
        if element is not None:
            element = next(element.iterchildren(name), None)
    return element


def _abstract(abstract: Element | None) -> str:
    """Sections follow one another under their labels, as PubMed shows them."""
    parts = []
    for section in () if abstract is None else abstract.iterchildren("AbstractText"):
        label = section.get("Label", "").strip()
        parts += [f"{label}:" if label not in ("", "UNLABELLED") else "", text_of(section)]
    return " ".join(filter(None, parts))


def _later_version(pmid: Element | None) -> str | None:
    """A few journals publish several versions of a paper under one PMID."""
    version = None if pmid is None else pmid.get("Version")
    return None if version == "1" else version
