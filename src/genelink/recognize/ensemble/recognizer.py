"""The ensemble as a recognizer of names in running text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from genelink.document import Span
from genelink.recognize.ensemble import storage
from genelink.recognize.ensemble.sentence import tokenize
from genelink.text.keys import DASHES
from genelink.text.parsed import ParsedText

_SENTENCES_AT_ONCE = 1000


class EnsembleRecognizer:
    def __init__(self, folder: Path) -> None:
        self._system = storage.load(folder)

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        spans: list[list[Span]] = [[] for _ in texts]
        sentences = (
            (number, tokenize(parsed.text, start, end, parsed.abbreviations_within(start, end)))
            for number, parsed in enumerate(texts)
            for start, end in parsed.sentences
        )
        while batch := list(islice(sentences, _SENTENCES_AT_ONCE)):
            found = self._system.find([sentence for _, sentence in batch])
            for (number, sentence), names in zip(batch, found, strict=True):
                text = texts[number].text
                for first, after, score in names:
                    start, end = sentence.offsets[first][0], sentence.offsets[after - 1][1]
                    # The corpus's words keep a hanging dash, as in `IL-1- and TNF-induced`.
                    start += text[start] in DASHES
                    end -= text[end - 1] in DASHES
                    spans[number].append(Span(start, end, "Gene", score))
        return spans
