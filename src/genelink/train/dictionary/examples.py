"""Names and non-names, drawn from labelled sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain
from typing import NamedTuple

from genelink.document import Document
from genelink.evaluate import metrics
from genelink.recognize.dictionary.names import Terms, entry_key
from genelink.text.keys import DASHES
from genelink.text.tokens import WORD

MAX_PHRASE_TERMS = 5
_SAMPLE_STEP = 7
_BARRIER_USES = 15
_BARRIER_SHARE = 0.004


class Labelled(NamedTuple):
    """A sentence's terms. Ranges of them are (start, stop), as in a slice."""

    terms: list[str]
    gold: set[tuple[int, int]]
    accepted: set[tuple[int, int]]
    """The gold names and their listed alternatives."""


class Use(NamedTuple):
    """A phrase at one place in a sentence."""

    start: int
    stop: int
    is_name: bool


class Example(NamedTuple):
    terms: Terms
    is_name: bool


def covered(offsets: Sequence[tuple[int, int]], span: tuple[int, int]) -> tuple[int, int]:
    """The range of the words that a span of characters touches."""
    touched = [at for at, word in enumerate(offsets) if metrics.overlap(word, span)]
    return (touched[0], touched[-1] + 1) if touched else (0, 0)


def label(document: Document) -> Labelled:
    words = [word for word in WORD.finditer(document.text) if word[0] not in DASHES]
    offsets = [word.span() for word in words]
    gold, others = (
        {covered(offsets, span) for span in spans} - {(0, 0)}
        for spans in (metrics.span_set(document, True), metrics.alternatives(document))
    )
    return Labelled([word[0] for word in words], gold, gold | others)


def find_barriers(sentences: Iterable[Labelled]) -> frozenset[str]:
    """The common terms that hardly ever begin or end a name."""
    counts: Counter[str] = Counter()
    at_edge: Counter[str] = Counter()
    for terms, _, accepted in sentences:
        counts.update(terms)
        edges = {at for start, stop in accepted for at in (start, stop - 1)}
        at_edge.update(terms[at] for at in edges)
    return frozenset(
        term
        for term, count in counts.items()
        if count >= _BARRIER_USES and at_edge[term] <= count * _BARRIER_SHARE
    )


def is_phrase_term(term: str, barriers: Set[str]) -> bool:
    return term[:1].isalnum() and term not in barriers


def uses(sentence: Labelled, barriers: Set[str]) -> Iterator[Use]:
    """The names, and every other phrase: a short run of words without a barrier."""
    yield from (Use(start, stop, True) for start, stop in sorted(sentence.accepted))
    run = 0
    for stop, term in enumerate(sentence.terms, 1):
        run = min(run + 1, MAX_PHRASE_TERMS) if is_phrase_term(term, barriers) else 0
        for start in range(stop - run, stop):
            if (start, stop) not in sentence.accepted:
                yield Use(start, stop, False)


def _other_runs(sentence: Labelled, barriers: Set[str]) -> Iterator[Use]:
    """Each term that no phrase may hold, and a sample of the runs around such terms.

    Without them an SVM would meet `of` and `(` only in names, and take them for signs of one.
    """
    terms = sentence.terms
    for at, term in enumerate(terms):
        if not is_phrase_term(term, barriers):
            runs = [(at, at + 1)]
            if (at + len(terms)) % _SAMPLE_STEP == 0:
                runs.append((max(0, at - at % 3), min(at + 1 + len(terms) % 3, len(terms))))
            yield from (Use(*run, False) for run in runs if run not in sentence.accepted)


def is_nested(use: Use, sentence: Labelled) -> bool:
    return any(start <= use.start and use.stop <= stop for start, stop in sentence.gold)


def collect_examples(sentences: Iterable[Labelled], barriers: Set[str]) -> dict[str, Example]:
    """By key. A phrase is a name if most of its uses are; uses within longer names don't count."""
    spellings: dict[str, Terms] = {}
    votes: dict[str, list[bool]] = {}
    for sentence in sentences:
        for use in chain(uses(sentence, barriers), _other_runs(sentence, barriers)):
            terms = sentence.terms[use.start : use.stop]
            key = entry_key(terms)
            spellings.setdefault(key, terms)
            cast = votes.setdefault(key, [])
            if use.is_name or not is_nested(use, sentence):
                cast.append(use.is_name)
    return {
        key: Example(spellings[key], any(cast) and 2 * sum(cast) >= len(cast))
        for key, cast in votes.items()
    }
