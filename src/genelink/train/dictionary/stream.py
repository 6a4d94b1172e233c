"""Text as one array of term numbers, in which NumPy can count."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np

from genelink.manifest import checksum
from genelink.ragged import Array
from genelink.recognize.dictionary.names import split_terms
from genelink.train import unlabelled

BREAK = ""
REACH = 3
"""How far a context extends. As many breaks, which are term 0, stand around each text."""


class _Numbering(dict[str, bytes]):
    """Each run of characters between spaces, as the bytes of its terms' numbers."""

    def __init__(self) -> None:
        self.numbers = {BREAK: 0}

    def __missing__(self, run: str) -> bytes:
        numbers = [self.numbers.setdefault(term, len(self.numbers)) for term in split_terms(run)]
        self[run] = encoded = array("i", numbers).tobytes()
        return encoded


@dataclass(frozen=True)
class Stream:
    terms: list[str]
    ids: Array

    @classmethod
    def encode(cls, texts: Iterable[str]) -> Self:
        numbering = _Numbering()
        gap = array("i", [0] * REACH).tobytes()
        encoded = (b"".join(map(numbering.__getitem__, text.split())) for text in texts)
        ids = np.frombuffer(gap.join([b"", *encoded, b""]), np.intc)
        return cls(list(numbering.numbers), ids)

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.ids))

    def sample(self, step: int) -> Stream:
        """Every `step`-th text."""
        breaks = self.ids == 0
        texts = np.cumsum(~breaks & np.roll(breaks, 1), dtype=np.int32)
        return Stream(self.terms, self.ids[(texts == 0) | (texts % step == 0)])


def unlabelled_stream(data: Path, work: Path) -> Stream:
    """The unlabelled text, which is encoded once and kept in the work folder."""
    checksums = "".join(map(checksum, sorted((data / "text").glob("*.jsonl.xz"))))
    name = f"stream-{sha256(checksums.encode()).hexdigest()[:12]}"
    terms, ids = work / f"{name}.txt", work / f"{name}.npy"
    if terms.exists():
        return Stream(terms.read_text(encoding="utf-8").split("\n"), np.load(ids))
    documents = chain(unlabelled.abstracts(data), unlabelled.paragraphs(data))
    stream = Stream.encode(document.text for document in documents)
    work.mkdir(parents=True, exist_ok=True)
    np.save(ids, stream.ids)
    unfinished = terms.with_suffix(".part")
    unfinished.write_text("\n".join(stream.terms), encoding="utf-8")
    unfinished.replace(terms)
    return stream
