"""A user's corpus, with its own label types taken as genes and families."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from genelink.document import Document, Mention
from genelink.errors import InputError, UsageError
from genelink.formats.labels import Entity, add_labels
from genelink.kb.history import WITHDRAWN, History
from genelink.kb.store import GeneTable
from genelink.text.keys import name_key

_LEAST_DOCUMENTS, _LEAST_AGREEMENT = 3, 0.9


class LabelTypes(NamedTuple):
    """In any letter case. Labels of other types count as no name."""

    genes: Collection[str] = ("Gene",)
    families: Collection[str] = ("FamilyName",)


def _plain(type: str) -> str:
    """Readers give `GeneOrGeneProduct` and its like as `Gene`."""
    return (Entity(0, 0, "", type).mention_type or type).lower()


def _labels(document: Document) -> list[Entity | Mention]:
    return [*document.mentions, *document.extras.get("entities", ())]


def relabel(documents: Sequence[Document], types: LabelTypes, history: History) -> list[Document]:
    """Numbered copies that hold only genes and families, under today's gene IDs."""
    _check_types(documents, types)
    meanings = {_plain(name): "FamilyName" for name in types.families}
    meanings |= {_plain(name): "Gene" for name in types.genes}
    relabelled = []
    for number, document in enumerate(documents):
        copy = Document(document.text, str(number), title_end=document.title_end)
        labels = [label for label in _labels(document) if _plain(label.type) in meanings]
        add_labels(copy, (_retyped(label, meanings[_plain(label.type)]) for label in labels))
        for mention in copy.mentions:
            genes = (replace(gene, id=history.current(gene.id)) for gene in mention.genes)
            mention.genes = [gene for gene in genes if gene.id != WITHDRAWN]
        relabelled.append(copy)
    return relabelled


def _retyped(label: Entity | Mention, type: str) -> Entity:
    if isinstance(label, Entity):
        return label._replace(type=type)
    identifier = ";".join(str(gene.id) for gene in label.genes)
    return Entity(label.start, label.end, label.text, type, identifier)


def _check_types(documents: Iterable[Document], types: LabelTypes) -> None:
    found = Counter(label.type for document in documents for label in _labels(document))
    if not found:
        raise InputError("The corpus has no labels. Give PubTator, BioC or brat files with some.")
    families = () if types.families == LabelTypes().families else types.families
    if both := set(map(_plain, types.genes)) & set(map(_plain, families)):
        raise UsageError(f"The type {min(both)} can't be both a gene's and a family's.")
    named = [*types.genes, *families]
    if absent := [name for name in named if _plain(name) not in map(_plain, found)]:
        listed = ", ".join(f"{name} ({count:,})" for name, count in found.most_common(20))
        raise UsageError(
            f"The corpus has no label of the type {absent[0]}. Say which of its types are genes "
            f"with --gene-types, and which are families with --family-types: {listed}."
        )


def settled_names(documents: Iterable[Document], table: GeneTable) -> dict[str, int]:
    """Names that the table lacks, and that nearly always mean one gene or its orthologs.

    The rankers distrust a name that they know from counts alone, so these are linked outright.
    """
    uses: dict[str, Counter[int | None]] = defaultdict(Counter)
    for document in documents:
        meanings = {
            (" ".join(m.text.split()), table.row(m.genes[0].id) if len(m.genes) == 1 else None)
            for m in document.mentions
        }
        for name, row in meanings:
            uses[name][row] += 1
    settled = {}
    for name, counts in uses.items():
        rows = sorted((row for row in counts if row is not None), key=lambda r: (-counts[r], r))
        agreeing = sum(counts[row] for row in rows if table.groups[row] == table.groups[rows[0]])
        is_settled = agreeing >= max(_LEAST_DOCUMENTS, _LEAST_AGREEMENT * counts.total())
        if is_settled and name_key(name) and not table.has_name(name):
            settled[name] = table.ids.item(rows[0])
    return settled


def split(
    documents: Sequence[Document], share: float, seed: int
) -> tuple[list[Document], list[Document]]:
    """The training and the held-out part. Copies of a text stay together, in any order of files."""
    texts = sorted({document.text for document in documents}, key=lambda t: _lot(t, seed))
    # A share that rounds to nothing holds nothing out: a curator's few corrections all count.
    held_out = set(texts[: round(share * len(texts))])
    ordered = sorted(documents, key=lambda document: _lot(document.text, seed))
    training = [document for document in ordered if document.text not in held_out]
    if not any(document.mentions for document in training):
        raise InputError(
            "No gene label is left to train on. Give more documents, or use --held-out 0."
        )
    return training, [document for document in ordered if document.text in held_out]


def _lot(text: str, seed: int) -> bytes:
    return sha256(f"{seed} {text}".encode(errors="surrogatepass")).digest()
