"""Name refinement: the paper's seven rules, which fit names to the corpus's guidelines."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from genelink.recognize.ensemble.observations import Words
from genelink.recognize.ensemble.orthography import STOP_WORDS, is_qualifier
from genelink.recognize.ensemble.sentence import Name, Sentence

Rule = Callable[[Sentence, Name], Iterator[Name]]

_OPENING, _CLOSING = frozenset("(["), frozenset(")]")
# The others do stand within names, such as `signal transducer and activator of transcription`.
_SEPARATORS = STOP_WORDS - {"a", "and", "for", "of", "to"}


@dataclass(frozen=True)
class Refiner:
    positive_trailers: frozenset[str]
    negative_trailers: frozenset[str]
    generic_adjectives: frozenset[str]
    common_words: frozenset[str]

    def refine(self, sentence: Sentence, names: list[Name]) -> list[Name]:
        rules: list[Rule] = [
            rejoin_dots,
            remove_stop_words,
            formalize_marks,
            self.fit_trailers,
            self.remove_generic_adjectives,
            formalize_marks,
            self.remove_generic_term,
            remove_odd_name,
        ]
        for rule in rules:
            refined: list[Name] = []
            changed = (new for old in names for new in rule(sentence, old) if new.start < new.end)
            for name in changed:
                # A name that has grown into its neighbour joins it.
                while refined and name.start < refined[-1].end:
                    start, end, score = refined.pop()
                    name = Name(min(start, name.start), max(end, name.end), max(score, name.score))
                refined.append(name)
            names = refined
        return names

    def fit_trailers(self, sentence: Sentence, name: Name) -> Iterator[Name]:
        """`p53` takes in `mutant`, and `p53 expression` loses its last word."""
        words, end = sentence.words, name.end
        while end < len(words) and words[end].lower() in self.positive_trailers:
            end += 1
        while end > name.start + 1 and words[end - 1].lower() in self.negative_trailers:
            end -= 1
        yield name._replace(end=end)

    def remove_generic_adjectives(self, sentence: Sentence, name: Name) -> Iterator[Name]:
        words, start = sentence.words, name.start
        while start < name.end - 1 and words[start].lower() in self.generic_adjectives:
            start += 1
        yield name._replace(start=start)

    def remove_generic_term(self, sentence: Sentence, name: Name) -> Iterator[Name]:
        if not self.common_words.issuperset(sentence.words[name.start : name.end]):
            yield name


def rejoin_dots(sentence: Sentence, name: Name) -> Iterator[Name]:
    """A dot within `UL3.5` or `E. coli` is a word of its own, but no boundary."""
    start, end, score = name
    start += sentence.words[start] == "."
    end -= sentence.words[end - 1] == "."
    while _is_decimal_dot(sentence, start - 1) or _is_genus_dot(sentence, start - 1):
        start -= 2
    while _is_decimal_dot(sentence, end):
        end += 2
    yield Name(start, end, score)


def _is_decimal_dot(sentence: Sentence, index: int) -> bool:
    if not (sentence.is_attached(index) and sentence.is_attached(index + 1)):
        return False
    before, dot, after = sentence.words[index - 1 : index + 2]
    return dot == "." and before[-1].isalnum() and after[0].isdigit()


def _is_genus_dot(sentence: Sentence, index: int) -> bool:
    if not 0 < index < len(sentence.words) - 1:
        return False
    genus, dot, species = sentence.words[index - 1 : index + 2]
    is_initial = len(genus) == 1 and genus.isupper()
    return dot == "." and is_initial and species.isalpha() and species.islower()


def remove_stop_words(sentence: Sentence, name: Name) -> Iterator[Name]:
    """Parts a name at each stop word, and at each mark that ends a phrase."""
    start = name.start
    for index in range(name.start, name.end + 1):
        if index == name.end or _separates(sentence, index):
            yield Name(start, index, name.score)
            start = index + 1


def _separates(sentence: Sentence, index: int) -> bool:
    if sentence.words[index] in (".", ",", ";"):
        return not sentence.is_attached(index + 1) and not _is_genus_dot(sentence, index)
    return sentence.words[index] in _SEPARATORS


def formalize_marks(sentence: Sentence, name: Name) -> Iterator[Name]:
    """No slash or other loose word stands at a name's edge, and its parentheses pair up."""
    words, pending = sentence.words, [name]
    definitions = dict(found.parenthesis[::-1] for found in sentence.abbreviations)
    while pending:
        start, end, score = pending.pop()
        while start < end and _is_loose(words[start]) and words[start] not in _OPENING:
            start += 1
        while start < end and _is_loose(words[end - 1]) and words[end - 1] not in (*_CLOSING, "a"):
            end -= 1
        if start >= end:
            continue
        unpaired = _first_unpaired(words, start, end)
        if unpaired is None:
            if words[start] in _OPENING and _partner(words, start, end) == end - 1:
                pending.append(Name(start + 1, end - 1, score))
            elif (opening := definitions.get(end, start)) > start:
                # A name that ends with its own abbreviation is two names.
                pending += [Name(opening, end, score), Name(start, opening, score)]
            else:
                yield Name(start, _with_qualifier(sentence, end), score)
        elif unpaired > start and (closing := _partner(words, unpaired, end + 1)):
            pending.append(Name(start, closing + 1, score))
        else:
            pending += [Name(unpaired + 1, end, score), Name(start, unpaired, score)]


def _is_loose(word: str) -> bool:
    return word in STOP_WORDS or not any(map(str.isalnum, word))


def _first_unpaired(words: Words, start: int, end: int) -> int | None:
    opened = []
    for index in range(start, end):
        if words[index] in _OPENING:
            opened.append(index)
        elif words[index] in _CLOSING:
            if not opened:
                return index
            opened.pop()
    return opened[0] if opened else None


def _partner(words: Words, opening: int, limit: int) -> int | None:
    """Where the parenthesis that opens here closes, if it does before the limit."""
    depth = 0
    for index in range(opening, min(limit, len(words))):
        depth += (words[index] in _OPENING) - (words[index] in _CLOSING)
        if depth <= 0:
            return index if depth == 0 else None
    return None


def _with_qualifier(sentence: Sentence, end: int) -> int:
    """The end of `lipoprotein(a)` or `growth factor (TGF)-beta`, given that of the words before."""
    match sentence.words[end - 1 : end + 4]:
        case [_, "(", _, ")", suffix] if _is_dashed_qualifier(suffix):
            return end + 4 * sentence.is_attached(end + 3)
        case [_, "(", word, ")", *_] if is_qualifier(word) and not word.isdigit():
            return end + 3 * sentence.is_attached(end)
        case [")", suffix, *_] if _is_dashed_qualifier(suffix):
            return end + sentence.is_attached(end)
    return end


def _is_dashed_qualifier(word: str) -> bool:
    return word[0] == "-" and len(word) > 1 and is_qualifier(word[1:])


def remove_odd_name(sentence: Sentence, name: Name) -> Iterator[Name]:
    """Digits, Greek letters, single letters and marks name nothing by themselves."""
    for word in sentence.words[name.start : name.end]:
        is_symbol = word[0].isalpha() and word[-1].isdigit()
        if is_symbol or (any(map(str.isalpha, word)) and not is_qualifier(word)):
            yield name
            return
