"""Runs the dictionary and the CRF over texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from genelink.document import Span
from genelink.recognize.dictionary.combine import apart, choose, proposals
from genelink.recognize.dictionary.crf import Beliefs, Crf
from genelink.recognize.dictionary.dictionary import TAGGING_CUT, Dictionary, margin_to_score
from genelink.recognize.dictionary.entries import LOWEST_MARGIN
from genelink.recognize.dictionary.sentence import Sentence, read_sentences
from genelink.text.parsed import ParsedText

_BATCH_SENTENCES = 500


class DictionaryRecognizer:
    """A dictionary match is reported only if its margin reaches `cut` or the CRF finds it too.

    The matches that are left come out as tentative spans.
    """

    def __init__(self, folder: Path, cut: float = TAGGING_CUT) -> None:
        self._dictionary = Dictionary(folder)
        self._crf = Crf.open(folder)
        self._cut = cut

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        entries, lexical = self._dictionary.entries, self._dictionary.lexical
        owned = ((n, s) for n, t in enumerate(texts) for s in read_sentences(t, entries, lexical))
        spans: list[list[Span]] = [[] for _ in texts]
        while batch := list(islice(owned, _BATCH_SENTENCES)):
            beliefs = self._crf.beliefs([sentence for _, sentence in batch])
            for (owner, sentence), believed in zip(batch, beliefs, strict=True):
                spans[owner] += self._spans(texts[owner].text, sentence, believed)
        return spans

    def _spans(self, text: str, sentence: Sentence, beliefs: Beliefs) -> Iterator[Span]:
        def margin(first: int, last: int) -> float:
            return self._dictionary.margin(text[slice(*sentence.place(first, last))])

        firm = choose(proposals(sentence.matches, beliefs, self._cut, margin))
        weak = [match for match in sentence.matches if match.margin >= LOWEST_MARGIN]
        weak.sort(key=lambda match: -match.margin)
        for match in sorted(apart(firm + weak)):
            start, end = sentence.place(match.first, match.last)
            yield Span(start, end, score=margin_to_score(match.margin), tentative=match not in firm)
