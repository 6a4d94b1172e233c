"""Abbreviation definitions, scored on the Ab3P corpus (Sohn et al. 2008)."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

import numpy as np

from genelink.evaluate.metrics import Score
from genelink.text.abbreviations import find_abbreviations
from genelink.train.reproduce.default_runs import MEASURES, measures
from genelink.train.reproduce.report import Table

Pair = tuple[str, str]
"""A short form and its long form."""
_PUBLISHED = "Ab3P itself has a precision of 96.5 and a recall of 83.2."


def read_ab3p(path: Path) -> list[tuple[str, set[Pair]]]:
    """A record is a PMID, a title, an abstract, and an indented `short|long` for each pair.

    A record that repeats a PMID continues its abstract.
    """
    words: dict[str, list[str]] = defaultdict(list)
    pairs: dict[str, set[Pair]] = defaultdict(set)
    pmid = ""
    # Read as bytes, since the file's stray carriage returns end no line.
    for line in path.read_bytes().decode("latin-1").split("\n"):
        if line.isdecimal():
            pmid = line
        elif line.startswith("  ") and "|" in line:
            short, _, long = " ".join(line.split()).partition("|")
            pairs[pmid].add((short.strip(), long.strip()))
        elif not line.startswith("//"):
            words[pmid] += line.split()
    return [(" ".join(text), pairs[pmid]) for pmid, text in words.items()]


def score(path: Path) -> Table:
    """An abstract's distinct pairs, with both forms exactly as labelled."""
    counts = []
    for text, gold in read_ab3p(path):
        found = {(text[slice(*a.short)], text[slice(*a.long)]) for a in find_abbreviations(text)}
        counts.append((len(gold & found), len(found - gold), len(gold - found)))
    result = Score(np.array(counts))
    row = [len(counts), result.tp + result.fn, *measures(result)]
    return Table(
        "Abbreviation pairs in Ab3P", ["Abstracts", "Gold pairs", *MEASURES], [row], _PUBLISHED
    )
