"""Chooses among the names that the dictionary and the CRF propose for a sentence."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple

from genelink.recognize.dictionary.crf import Beliefs
from genelink.recognize.dictionary.entries import Match, forward_maximum
from genelink.recognize.dictionary.lexical import LexicalSvm
from genelink.text.keys import DASHES

_LEAST_MERIT = -0.2
"""Log odds of 45%: a name raises the F-score if its chance is over half that score."""


class Signs(NamedTuple):
    """What speaks for or against a proposal. Odds are the CRF's log odds."""

    bias: float
    span_odds: float
    covered_odds: float
    """That some name covers all of these words."""
    weakest_odds: float
    strongest_odds: float
    """That the least and the most certain of the words are in a name."""
    repeat_odds: float
    """For the same words elsewhere in the sentence."""
    matched: float
    """1 if forward maximum matching found exactly these words."""
    matched_odds: float
    stored: float
    stored_margin: float
    lexical_margin: float
    remembered: float
    """What the lexical SVM learned about this very name."""
    outer_margin: float
    """How good the best longer match around these words is."""
    long_form_margin: float
    length: float
    lone: float
    lone_margin: float


def propose(
    words: Sequence[str],
    matches: Sequence[Match],
    beliefs: Beliefs,
    long_forms: Mapping[str, float],
    lexical: LexicalSvm,
    cut: float,
) -> Iterator[tuple[Match, Signs]]:
    """`long_forms` holds, for each short form that the text defines, its long form's margin."""
    matched = {(match.first, match.last) for match in forward_maximum(matches, cut)}
    stored = {(match.first, match.last): match for match in matches}
    long_matches = [match for match in matches if match.last > match.first and match.margin > -0.5]
    chances = [(a, z, chance, words[a : z + 1]) for (a, z), chance in beliefs.spans.items()]
    for first, last in sorted(matched | beliefs.spans.keys()):
        own = words[first : last + 1]
        terms = [word for word in own if word not in DASHES]
        if own[0] in DASHES or own[-1] in DASHES or not _is_well_formed(terms):
            continue
        by_spelling = lexical.margin(terms)
        entry = stored.get((first, last))
        match = entry or Match(first, last, by_spelling)
        margin, odds = _bounded(match.margin), _log_odds(beliefs.spans.get((first, last), 0.0))
        in_name = beliefs.in_name[first : last + 1]
        covered = sum([chance for a, z, chance, _ in chances if a <= first and last <= z])
        repeats = [chance for a, _, chance, other in chances if a != first and other == own]
        outer = [
            m.margin for m in long_matches if m.first <= first and last <= m.last and m != entry
        ]
        is_matched, is_lone = (first, last) in matched, first == last
        signs = Signs(
            bias=1.0,
            span_odds=odds,
            covered_odds=_log_odds(min(covered, 1.0)),
            weakest_odds=_log_odds(min(in_name)),
            strongest_odds=_log_odds(max(in_name)),
            repeat_odds=_log_odds(max([0.5, *repeats])),
            matched=is_matched,
            matched_odds=is_matched * odds,
            stored=entry is not None,
            stored_margin=margin if entry else 0.0,
            lexical_margin=_bounded(by_spelling),
            remembered=10 * lexical.remembered(terms),
            outer_margin=max(outer, default=-0.5),
            long_form_margin=is_lone * _bounded(long_forms.get(own[0], 0.0)),
            length=math.log(len(own)),
            lone=is_lone,
            lone_margin=is_lone * margin,
        )
        yield match, signs


def choose(proposals: Iterable[tuple[Match, Signs]], weights: Sequence[float]) -> list[Match]:
    """The proposals whose weighed signs are good enough; of those that overlap, the best."""
    ranked = sorted((-sum(map(mul, weights, signs)), match) for match, signs in proposals)
    return apart(match for demerit, match in ranked if -demerit > _LEAST_MERIT)


def apart(matches: Iterable[Match]) -> list[Match]:
    """Each match that overlaps no earlier one that was kept."""
    kept = []
    taken: set[int] = set()
    for match in matches:
        if taken.isdisjoint(words := range(match.first, match.last + 1)):
            taken.update(words)
            kept.append(match)
    return kept


def _is_well_formed(terms: list[str]) -> bool:
    """A name has a letter or a digit, and closes the brackets that it opens."""
    balanced = terms.count("(") == terms.count(")") and terms.count("[") == terms.count("]")
    return balanced and any(term[0].isalnum() for term in terms)


def _bounded(margin: float) -> float:
    return max(-2.0, min(margin, 2.0))


def _log_odds(chance: float) -> float:
    return math.log((chance + 0.002) / (1.002 - chance))
