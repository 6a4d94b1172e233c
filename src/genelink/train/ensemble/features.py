"""Selection of the SVM's vocabulary, suffixes and trigger words."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from genelink.recognize.ensemble.features import WINDOW, SvmFeatures, suffixes_of
from genelink.recognize.ensemble.orthography import ORTHOGRAPHIC_CLASSES, STOP_WORDS
from genelink.train.ensemble.corpus import TaggedSentence

VOCABULARY_CUT = 3
COMMON_WORD_COUNT = 58
TW1_COUNT = 53
TW2_COUNT = 51
PAPER_SUFFIXES = ("ase", "zyme", "ome", "gen")
_SUFFIX_MIN_WORDS = 4
_SUFFIX_MIN_SHARE = 0.4

# The nouns that GENETAG's annotation guidelines count as part of a name.
GUIDELINE_HEAD_NOUNS = (
    "mutant, motif, element, domain, family, fusion, fusion protein, light chain, heavy chain, "
    "monomer, codon, region, exon, orf, cdna, reporter gene, antibody, complex, gene product, "
    "mrna, oligomer, chemokine, subunit, peptide, message, transactivator, homolog, binding site, "
    "enhancer, allele, isoform, intron, promoter, operon, ltr, terminal repeat, receptor, hormone, "
    "gene, protein"
).split(", ")


def select_features(sentences: Sequence[TaggedSentence], pos_tags: list[str]) -> SvmFeatures:
    counts = Counter(word.lower() for sentence in sentences for word in sentence.words)
    in_names = Counter(word for name in names_of(sentences) for word in name)
    suffixes, common_words = _select_suffixes(counts, in_names)
    head_nouns = _select_head_nouns(sentences)
    names = [
        *(f"word={word}" for word, count in counts.most_common() if count >= VOCABULARY_CUT),
        *(f"{kind}={name}" for kind in ("orthography", "segment") for name in ORTHOGRAPHIC_CLASSES),
        *(f"pos={tag}" for tag in pos_tags),
        *(f"suffix={suffix}" for suffix in suffixes),
        "TW1",
    ]
    context = {
        f"TW2={noun}": value for noun, value in _context_nouns(sentences, head_nouns).items()
    }
    return SvmFeatures(dict.fromkeys(names, 1.0) | context, pos_tags, common_words, head_nouns)


def names_of(sentences: Sequence[TaggedSentence]) -> Iterator[list[str]]:
    for sentence in sentences:
        for start, end in sentence.names:
            yield [word.lower() for word in sentence.words[start:end]]


def _select_suffixes(counts: Counter[str], in_names: Counter[str]) -> tuple[list[str], list[str]]:
    """Suffixes shared by words that mostly stand in names, and the commonest exceptions."""
    name_words = {word for word, count in in_names.items() if 2 * count >= counts[word]}
    endings = Counter(suffix for word in counts for suffix in suffixes_of(word))
    name_endings = Counter(suffix for word in sorted(name_words) for suffix in suffixes_of(word))
    suffixes = dict.fromkeys(PAPER_SUFFIXES)
    for suffix, count in name_endings.items():
        if count >= max(_SUFFIX_MIN_WORDS, _SUFFIX_MIN_SHARE * endings[suffix]):
            suffixes[suffix] = None
    exceptions = [
        word
        for word, count in counts.most_common()
        if in_names[word] < count / 10 and suffixes.keys() & suffixes_of(word)
    ]
    return list(suffixes), exceptions[:COMMON_WORD_COUNT]


def _select_head_nouns(sentences: Sequence[TaggedSentence]) -> list[str]:
    """TW1. The guidelines' list ends in "etc.", which the names' commonest last words fill in."""
    heads = Counter(
        name[-1]
        for name in names_of(sentences)
        if len(name) > 1 and len(name[-1]) > 5 and name[-1].isalpha()
    )
    return list(dict.fromkeys([*GUIDELINE_HEAD_NOUNS, *dict(heads.most_common())]))[:TW1_COUNT]


def _context_nouns(sentences: Sequence[TaggedSentence], known: list[str]) -> dict[str, float]:
    """TW2: head nouns near names, by tf-idf, scaled so that the best is worth 1.

    tf is the share of a noun's uses that are near a name, times the log of their number.
    """
    near: Counter[str] = Counter()
    anywhere: Counter[str] = Counter()
    for sentence in sentences:
        nouns = list(_head_nouns(sentence))
        anywhere.update({noun for _, noun in nouns})
        close = {i for s, e in sentence.names for i in range(s + WINDOW[0], e + WINDOW[-1])}
        near.update(sorted({noun for position, noun in nouns if position in close}))
    values = {
        noun: math.log(count) * count / anywhere[noun] * math.log(len(sentences) / anywhere[noun])
        for noun, count in near.items()
        if noun not in known and count >= VOCABULARY_CUT
    }
    best = sorted(values, key=values.__getitem__, reverse=True)[:TW2_COUNT]
    return {noun: round(values[noun] / values[best[0]], 3) for noun in best}


def _head_nouns(sentence: TaggedSentence) -> Iterator[tuple[int, str]]:
    """The last noun of each run of nouns outside names, alone and with its modifier."""
    words, tags = [word.lower() for word in sentence.words], [*sentence.tags, ""]
    for position, word in enumerate(words):
        is_head = tags[position].startswith("NN") and not tags[position + 1].startswith("NN")
        if is_head and word.isalpha() and word not in STOP_WORDS:
            yield position, word
            if tags[position - 1].startswith(("NN", "JJ")):
                yield position, f"{words[position - 1]} {word}"
