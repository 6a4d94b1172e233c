"""The word lists of name refinement, and the closed and open dictionaries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from genelink.recognize.ensemble.dictionary import Dictionary
from genelink.recognize.ensemble.orthography import is_qualifier
from genelink.recognize.ensemble.refinement import Refiner
from genelink.recognize.ensemble.sentence import tokenize
from genelink.train.ensemble.corpus import TaggedSentence, as_sentence

_SHORTEST_WORD = 4
_PAPER_ADJECTIVES = frozenset({"new", "novel"})


def train_refiner(sentences: Sequence[TaggedSentence]) -> Refiner:
    """The paper lists few of its words, so they are read off the corpus's accepted names."""
    last, after, first, before, alone = (Counter[str]() for _ in range(5))
    for sentence in sentences:
        words = [word.lower() for word in sentence.words]
        accepted = {*sentence.names, *sentence.alternatives}
        longer = [(start, end) for start, end in accepted if end - start > 1]
        alone.update(words[start] for start, end in sentence.names if end - start == 1)
        last.update(words[i] for i in {end - 1 for _, end in longer})
        first.update(words[i] for i in {start for start, _ in longer})
        starts, ends = {start for start, _ in accepted}, {end for _, end in accepted}
        after.update(words[i] for i in ends if i < len(words) and i + 1 not in ends)
        before.update(words[i - 1] for i in starts if i and i - 1 not in starts)
    heads = _mostly(last, alone, least=3, ratio=0.25)
    adjectives = _plain(_mostly(before, first, least=1, ratio=1)) - heads
    return Refiner(
        positive_trailers=_plain(_mostly(last, after, least=3, ratio=0.1) & heads),
        negative_trailers=_plain(_mostly(after, last, least=1, ratio=1.5)),
        generic_adjectives=adjectives | _PAPER_ADJECTIVES,
        common_words=_common_words(sentences),
    )


def _mostly(usual: Counter[str], other: Counter[str], least: int, ratio: float) -> frozenset[str]:
    return frozenset(
        w for w, count in usual.items() if count >= least and other[w] <= ratio * count
    )


def _plain(words: Iterable[str]) -> frozenset[str]:
    """Less symbols and qualifiers, which belong to the name that they happen to stand in."""
    return frozenset(
        word
        for word in words
        if len(word) >= _SHORTEST_WORD
        and word.replace("-", "").isalpha()
        and not is_qualifier(word)
    )


def _common_words(sentences: Sequence[TaggedSentence]) -> frozenset[str]:
    """Frequent words that are hardly ever what sets a name apart, which is its rarest word."""
    counts = Counter(word for sentence in sentences for word in sentence.words)
    telling = Counter(
        min(sentence.words[start:end], key=counts.__getitem__)
        for sentence in sentences
        for start, end in sentence.names
    )
    return _mostly(counts, telling, least=3, ratio=0.05)


def closed_dictionary(sentences: Sequence[TaggedSentence]) -> Dictionary:
    names = (" ".join(s.words[a:b]) for s in sentences for a, b in s.names + s.alternatives)
    return _filtered(names, sentences)


def open_dictionary(sentences: Sequence[TaggedSentence], names: Iterable[str]) -> Dictionary:
    public = (" ".join(tokenize(name, 0, len(name), ()).words) for name in names)
    return _filtered([*closed_dictionary(sentences).entries, *public], sentences)


def _filtered(entries: Iterable[str], sentences: Sequence[TaggedSentence]) -> Dictionary:
    """Less single words of up to three characters, and what the corpus shows to be ambiguous."""
    candidates = Dictionary(
        entry
        for entry in entries
        if (" " in entry or len(entry) >= _SHORTEST_WORD) and not _is_several(entry)
    )
    right, wrong = Counter[str](), Counter[str]()
    for sentence in sentences:
        accepted = {*sentence.names, *sentence.alternatives}
        for start, end, entry in candidates.matches(sentence.words):
            if (start, end) in accepted:
                right[entry] += 1
            elif not any(first <= start and end <= last for first, last in sentence.names):
                wrong[entry] += 1
    return Dictionary(e for e in candidates.entries if wrong[e] <= right[e])


def _is_several(entry: str) -> bool:
    """The corpus accepts a list, or a name with its abbreviation, as one name. We report each."""
    if entry.endswith(")"):
        return bool(as_sentence(entry.split(" ")).abbreviations)
    return " , " in entry or " or " in entry
