"""Runs the dictionary and the CRF over texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from genelink.document import Span
from genelink.recognize.dictionary.combine import Signs, apart, choose, propose
from genelink.recognize.dictionary.crf import Beliefs, Crf
from genelink.recognize.dictionary.dictionary import Dictionary, ScoredNames, margin_to_score
from genelink.recognize.dictionary.entries import LINKING_CUT, LOWEST_MARGIN, TAGGING_CUT, Match
from genelink.recognize.dictionary.sentence import Sentence, read_sentences
from genelink.text.parsed import ParsedText

_BATCH_SENTENCES = 500


class Reading(NamedTuple):
    """What the dictionary and the CRF make of one sentence."""

    owner: int
    """Its text's position."""
    sentence: Sentence
    matches: list[Match]
    beliefs: Beliefs
    proposals: list[tuple[Match, Signs]]


def read(
    texts: Sequence[ParsedText], names: ScoredNames, crf: Crf, cut: float = TAGGING_CUT
) -> Iterator[Reading]:
    long_forms = [_long_form_margins(text, names) for text in texts]
    owned = ((n, sentence) for n, text in enumerate(texts) for sentence in read_sentences(text))
    while batch := list(islice(owned, _BATCH_SENTENCES)):
        believed = crf.beliefs([sentence for _, sentence in batch])
        for (owner, sentence), beliefs in zip(batch, believed, strict=True):
            words = sentence.words
            matches = names.entries.matches(words)
            proposals = propose(words, matches, beliefs, long_forms[owner], names.lexical, cut)
            yield Reading(owner, sentence, matches, beliefs, list(proposals))


def _long_form_margins(parsed: ParsedText, names: ScoredNames) -> dict[str, float]:
    return {
        parsed.text[slice(*found.short)]: names.margin(parsed.text[slice(*found.long)])
        for found in parsed.abbreviations
    }


class DictionaryRecognizer:
    """The dictionary proposes its matches whose margins reach `cut`, and the CRF its own names.

    The best proposals are firm spans. The matches that are left come out as tentative ones.
    """

    def __init__(self, folder: Path, cut: float = TAGGING_CUT) -> None:
        self.dictionary = Dictionary(folder)
        self.crf = Crf.open(folder)
        by_sign = self.dictionary.manifest.settings["weights"]
        self.weights: list[float] = [by_sign[sign] for sign in Signs._fields]
        self._cut = cut

    def recognize(self, texts: Sequence[ParsedText]) -> list[list[Span]]:
        spans: list[list[Span]] = [[] for _ in texts]
        for reading in read(texts, self.dictionary, self.crf, self._cut):
            firm = choose(reading.proposals, self.weights)
            for match in sorted(apart(firm + _worth_a_try(reading.matches))):
                start, end = reading.sentence.place(match.first, match.last)
                score = margin_to_score(match.margin)
                spans[reading.owner].append(Span(start, end, "Gene", score, match not in firm))
        return spans


def _worth_a_try(matches: list[Match]) -> list[Match]:
    """Best first. Ordinary words score about -1, so that low only the gene table's names count."""
    weak = (m for m in matches if m.margin >= (LOWEST_MARGIN if m.listed else LINKING_CUT))
    return sorted(weak, key=lambda match: -match.margin)
