"""Labels that come with an input, and how they are sorted into a document."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from genelink.document import Document, Gene, Mention, MentionType

_MENTION_TYPES: dict[str, MentionType] = {
    "gene": "Gene",
    "geneorgeneproduct": "Gene",
    "familyname": "FamilyName",
}
_REMARK_OR_ID = re.compile(r"\([^()]*\)|(?<![-\w])([0-9]{1,18})(?![0-9])((?:\([^()]*\))*)")
_TAXON = re.compile(r"\((?:tax|species):([0-9]{1,18})\)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Entity(NamedTuple):
    """A label of any type, as its file gave it."""

    start: int
    end: int
    text: str
    type: str
    identifier: str | None = None
    more: tuple[str, ...] = ()
    """Any further columns."""

    @property
    def mention_type(self) -> MentionType | None:
        return _MENTION_TYPES.get(self.type.lower())


def one_line(text: str) -> str:
    """Text that fits a cell of a line-based UTF-8 file, with every offset kept."""
    return text if text.isprintable() else encodable(_CONTROL.sub(" ", text))


def encodable(text: str) -> str:
    """Text that UTF-8 can hold, with every offset kept."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def gene_ids(mention: Mention) -> str:
    """As PubTator3 writes them."""
    return ";".join(str(gene.id) for gene in mention.genes) or "-"


def titled(title: str, abstract: str, id: str | None = None) -> Document:
    if not abstract:
        return Document(title, id)
    return Document(f"{title} {abstract}", id, title_end=len(title))


def parse_genes(identifier: str) -> list[Gene]:
    """The genes of an identifier such as `672;675` or `22059(Tax:10090)`. Taxon 0 is unknown."""
    genes = {}
    for number, remarks in _REMARK_OR_ID.findall(identifier):
        if number:
            taxon = _TAXON.search(remarks)
            genes[int(number)] = Gene(int(number), "", int(taxon[1]) if taxon else 0, 1.0)
    return list(genes.values())


def as_mention(label: Entity) -> Mention | None:
    """A gene or family label as a mention. Corpora may list a family's members; it has no genes."""
    if not (kind := label.mention_type):
        return None
    genes = parse_genes(label.identifier or "") if kind == "Gene" else []
    return Mention(label.start, label.end, label.text, kind, genes)


def add_labels(document: Document, labels: Iterable[Entity | Mention]) -> None:
    """Put genes and families in `mentions`, and other labels in `extras["entities"]`.

    A label whose offsets don't give its text goes in `extras["misplaced"]`, whatever its type.
    """
    mentions: dict[tuple[int, int, str], Mention] = {}
    for label in labels:
        start, end = label.start, label.end
        if isinstance(label, Entity):
            label = as_mention(label) or label
        fits = 0 <= start < end <= len(document.text) and end - start == len(label.text)
        if not fits or not _same_words(document.text[start:end], label.text):
            document.extras.setdefault("misplaced", []).append(label)
        elif isinstance(label, Entity):
            document.extras.setdefault("entities", []).append(label)
        else:
            mention = Mention(start, end, document.text[start:end], label.type)
            mention = mentions.setdefault((start, end, label.type), mention)
            known = {gene.id for gene in mention.genes}
            mention.genes += [gene for gene in label.genes if gene.id not in known]
    document.mentions = [mentions[key] for key in sorted(mentions)]


def _same_words(first: str, second: str) -> bool:
    """Whatever kind of space lies between them."""
    return first == second or one_line(first).split() == one_line(second).split()


def other_entities(document: Document) -> list[Entity]:
    """The input's labels that are not ours to replace, misplaced or not."""
    labels = [*document.extras.get("entities", ()), *document.extras.get("misplaced", ())]
    return [label for label in labels if isinstance(label, Entity)]


def citation(title: str, abstract: str, id: str | None, **fields: object) -> Document:
    """A bibliographic record, with those of its other fields that have a value."""
    document = titled(title, abstract, id) if title else Document(abstract, id)
    if kept := {name: value for name, value in fields.items() if value}:
        document.extras["fields"] = kept
    return document
