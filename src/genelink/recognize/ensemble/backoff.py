"""The output model of a discriminative HMM: P(tag | a window of observations), by back-off.

A chain such as `orthography word word+1` lists ever more specific patterns around a word. A word
follows the chain for as long as its pattern was seen often enough in training, and each pattern
on the way corrects the estimate of the one before. Several chains run side by side, and their
corrections add up in log space.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genelink.recognize.ensemble.arrays import Floats, Ints, KeyIndex
from genelink.recognize.ensemble.observations import Observations

STEPS_PER_NAT = 10
"""Corrections are stored as integers: they are small on disk, and their sums are exact."""

_CONSTRAINT = re.compile(r"(\w+)([+-]\d)?")
_CODE_BITS = 24


def templates_of(chains: Iterable[str]) -> list[str]:
    """Every beginning of every chain, once, each after the one that it backs off to."""
    steps = [chain.split() for chain in chains]
    return list(dict.fromkeys(" ".join(s[: n + 1]) for s in steps for n in range(len(s))))


def parent_of(template: str) -> str:
    return template.rpartition(" ")[0]


def last_constraint(template: str) -> tuple[str, int]:
    """The attribute that a template adds to its parent, and at which offset."""
    match = _CONSTRAINT.fullmatch(template.rpartition(" ")[2])
    assert match
    return match[1], int(match[2] or 0)


def added_values(template: str, observations: Observations) -> Ints:
    attribute, offset = last_constraint(template)
    return observations.shifted(observations.columns[attribute], offset)


def pattern_keys(parents: Ints, values: Ints) -> Ints:
    """A pattern is its parent pattern's number and the value that it adds."""
    return (parents.astype(np.int64) << _CODE_BITS) + values


@dataclass(frozen=True)
class Patterns:
    """The patterns of one template that were seen often enough."""

    keys: Ints
    corrections: Ints
    """A row for each key, and a last row of zeros for any other pattern."""

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)


@dataclass(frozen=True)
class OutputModel:
    prior: Floats
    patterns: dict[str, Patterns]

    def scores(self, observations: Observations) -> Floats:
        """log P(tag | observations) for each word and tag, but for a constant in each row."""
        total = np.zeros((len(observations.words), len(self.prior)), np.int16)
        found: dict[str, Ints] = {"": np.zeros(len(total), np.int64)}
        for template, patterns in self.patterns.items():
            keys = pattern_keys(found[parent_of(template)], added_values(template, observations))
            found[template] = patterns.index.find(keys)
            total += patterns.corrections.take(found[template], axis=0)
        return total / np.float32(STEPS_PER_NAT) + self.prior
