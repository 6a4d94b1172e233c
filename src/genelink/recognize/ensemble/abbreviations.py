"""Abbreviation resolution: a short form takes the class of its long form, the easier to tag."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from genelink.recognize.ensemble.observations import Words
from genelink.recognize.ensemble.sentence import Name, Sentence, overlapping
from genelink.recognize.ensemble.voting import UNANIMOUS
from genelink.text.abbreviations import Abbreviation


def find_and_resolve(
    find: Callable[[Sequence[Words]], list[list[Name]]], sentences: Sequence[Sentence]
) -> list[list[Name]]:
    """Removes the short forms, tags what is left, restores them and gives each its class."""
    defining = [number for number, sentence in enumerate(sentences) if sentence.abbreviations]
    visible = {number: _visible_words(sentences[number]) for number in defining}
    shortened = [[sentences[n].words[index] for index in visible[n]] for n in defining]
    results = find([*(sentence.words for sentence in sentences), *shortened])
    found = results[: len(sentences)]
    for number, names in zip(defining, results[len(sentences) :], strict=True):
        kept = visible[number]
        names = [Name(kept[start], kept[end - 1] + 1, score) for start, end, score in names]
        for abbreviation in sentences[number].abbreviations:
            names = _resolve(abbreviation, names, in_place=found[number])
        found[number] = names
    return found


def _visible_words(sentence: Sentence) -> list[int]:
    hidden: set[int] = set()
    for short, long, (opening, after) in sentence.abbreviations:
        # A parenthesis that holds more than the definition stays, for the sake of the rest.
        if (opening + 1, after - 1) in (short, long):
            hidden.update(range(*short), (opening, after - 1))
    return [index for index in range(len(sentence.words)) if index not in hidden]


def _resolve(abbreviation: Abbreviation, names: list[Name], in_place: list[Name]) -> list[Name]:
    short, long, parenthesis = abbreviation
    parts = overlapping(names, *long)
    start = min([long[0], *(part.start for part in parts)])
    if parts and parts[-1].end >= long[1]:
        _, end, score = parts[-1]
    else:
        # The long form was missed, which only a short form beyond doubt makes up for.
        end, score = long[1], max((n.score for n in in_place if n[:2] == short), default=0)
        if score <= UNANIMOUS:
            return names
    if end > parenthesis[1]:
        # The name goes on, as in `tumor necrosis factor (TNF) receptor`.
        found = [Name(min(start, short[0]), end, score)]
    elif short < long or end > short[0]:
        found = [Name(*long, score), Name(*short, score)]
    else:
        found = [Name(start, end, score), Name(*short, score)]
    others = (name for name in names if not overlapping(found, name.start, name.end))
    return sorted([*others, *found])
