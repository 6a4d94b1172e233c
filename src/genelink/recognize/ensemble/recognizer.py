"""The ensemble as a recognizer of names in running text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from genelink.document import Span
from genelink.recognize.ensemble import storage
from genelink.recognize.ensemble.sentence import Sentence, tokenize
from genelink.text.keys import DASHES
from genelink.text.parsed import ParsedText

_SENTENCES_AT_ONCE = 400
_ONE_WORD_LINE = re.compile(r"^[^\S\n]*(\S+)[^\S\n]*\n", re.MULTILINE)


class EnsembleRecognizer:
    def __init__(self, folder: Path) -> None:
        self._system = storage.load(folder)

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        spans: list[list[Span]] = [[] for _ in texts]
        sentences = (
            (number, _read(parsed, start, end))
            for number, parsed in enumerate(texts)
            for start, end in _sentences(parsed)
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


def _read(parsed: ParsedText, start: int, end: int) -> Sentence:
    """A title gets a full stop, of no width: the corpus's sentences end in one, not in a name."""
    sentence = tokenize(parsed.text, start, end, parsed.abbreviations_within(start, end))
    if not sentence.words or sentence.words[-1] in (".", "?", "!"):
        return sentence
    last = sentence.offsets[-1][1]
    return sentence._replace(
        words=[*sentence.words, "."], offsets=[*sentence.offsets, (last, last)]
    )


def _sentences(parsed: ParsedText) -> Iterator[tuple[int, int]]:
    """A line of one word is an entry of a list, which the SVM's tags would join to the next."""
    for start, end in parsed.sentences:
        for line in _ONE_WORD_LINE.finditer(parsed.text, start, end):
            yield start, line.end()
            start = line.end()
        if start < end:
            yield start, end
