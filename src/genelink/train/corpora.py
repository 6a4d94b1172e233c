"""The labelled training corpora as documents, and their split into folds."""

from __future__ import annotations

import logging
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree
from zlib import crc32

from genelink import formats
from genelink.document import Document
from genelink.formats.labels import Entity, add_labels
from genelink.text.keys import name_key

NCBI_CORPORA = ("gnormplus", "nlm-gene", "biored")
"""The corpora in which every gene is labelled and linked."""
FOLDS = 3
SENTENCE_FOLDS = 6
"""BC2GM's folds are only scored, so they can be smaller."""
_BIOID_TYPES = {
    "NCBI gene": "Gene",
    "Uniprot": "Gene",
    "protein": "Gene",
    "gene": "Gene",
    "NCBI taxon": "Species",
    "organism": "Species",
    "CHEBI": "Chemical",
    "PubChem": "Chemical",
    "molecule": "Chemical",
    "CVCL": "Cell",
    "CL": "Cell",
    "cell": "Cell",
}

log = logging.getLogger(__name__)


def fold_of(document: Document, folds: int = FOLDS) -> int:
    """By PMID, so that an abstract is held out of every corpus that has it at once."""
    return crc32((document.id or "").encode()) % folds


def is_held_out_article(article: Document) -> bool:
    """A fifth of Bio-ID's articles stay out of all training, to measure linking in full text."""
    return fold_of(article, 5) == 0


def unseen(data: Path, documents: Iterable[Document]) -> list[Document]:
    """Those that are in no labelled corpus, by PMID or by their opening words."""
    labelled = [
        document
        for path in sorted((data / "train").glob("*.pubtator"))
        for document in formats.read_documents(path)
    ]
    known = {mark for d in labelled for mark in (d.id, name_key(d.text[:150])[:60])}
    return [d for d in documents if known.isdisjoint((d.id, name_key(d.text[:150])[:60]))]


def pubtator(data: Path, name: str) -> list[Document]:
    return _counting_drops(name, formats.read_documents(data / "train" / f"{name}.pubtator"))


def machine_labelled(data: Path) -> list[Document]:
    """Abstracts with the labels that PubTator's own models gave them."""
    path = data / "text" / "pubtator-machine-labels.pubtator.xz"
    documents = formats.read_documents(path, report=lambda record: log.info("%s", record))
    return _counting_drops(path.name, documents)


def jnlpba(data: Path) -> list[Document]:
    files = dict(_members(data / "train" / "jnlpba-standoff.tar.xz"))
    documents = []
    for name in sorted(name for name in files if name.endswith(".txt")):
        documents.append(Document(files[name].decode(), Path(name).stem))
        labels = []
        for row in files[name.removesuffix("txt") + "ann"].decode().splitlines():
            _, place, text = row.split("\t")
            kind, start, end = place.split()
            labels.append(Entity(int(start), int(end), text, kind))
        add_labels(documents[-1], labels)
    return _counting_drops("jnlpba", documents)


def bioid(data: Path) -> list[Document]:
    """One document for each article, whose paragraphs are its figure panels' captions."""
    documents = []
    for name, content in sorted(_members(data / "train" / "bioid-captions.tar.xz")):
        if not name.endswith(".xml"):
            continue
        text = ""
        labels: list[Entity] = []
        for passage in ElementTree.fromstring(content).iter("passage"):
            caption = passage.findtext("text", "")
            if caption not in text:
                labels += _caption_labels(passage, caption.encode(), len(text))
                text += f"{caption}\n\n"
        documents.append(Document(text, f"PMC{Path(name).stem}"))
        add_labels(documents[-1], labels)
    return _counting_drops("bioid", documents)


def _caption_labels(passage: ElementTree.Element, caption: bytes, shift: int) -> Iterator[Entity]:
    for label in passage.iter("annotation"):
        concept, text = label.findtext("infon[@key='type']", ""), label.findtext("text", "")
        database, _, identifier = concept.replace("CVCL_", "CVCL:").partition(":")
        offset = int(next(label.iter("location")).attrib["offset"])  # in UTF-8 bytes
        start = shift + len(caption[:offset].decode(errors="ignore"))
        kind = _BIOID_TYPES.get(database, "Anatomy")
        yield Entity(
            start, start + len(text), text, kind, identifier if database == "NCBI gene" else None
        )


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(archive) as tar:
        for member in tar:
            if file := tar.extractfile(member):
                yield member.name, file.read()


def _counting_drops(name: str, documents: Iterable[Document]) -> list[Document]:
    documents = list(documents)
    dropped = sum(len(document.extras.pop("misplaced", ())) for document in documents)
    log.info("%s: %d documents; dropped %d misplaced labels", name, len(documents), dropped)
    return documents
