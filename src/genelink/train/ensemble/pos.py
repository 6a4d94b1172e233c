"""The corpora of the two BioCreative POS taggers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genelink.recognize.ensemble.arrays import Ints
from genelink.recognize.ensemble.dhmm import END, OUTSIDE, WHOLE
from genelink.recognize.ensemble.observations import Observations
from genelink.recognize.ensemble.orthography import orthographic_class
from genelink.train.ensemble.corpus import TaggedSentence
from genelink.train.ensemble.dhmm import TrainedPos

PROPER_NOUN = "NNP"
_SYMBOL_CLASSES = frozenset(
    "AllCaps CapMixAlpha LowMixAlpha AlphaDigitAlpha AlphaDigit DigitAlphaDigit DigitAlpha".split()
)
_NAME_WORD_SHARE = 0.6


def unrefined_tags(sentences: Sequence[TaggedSentence]) -> list[str]:
    tags = (tag for sentence in sentences for tag in sentence.tags)
    return [PROPER_NOUN if tag.startswith("NEWGENE") else tag for tag in tags]


def refined_tags(
    observations: Observations, tags: Sequence[str], name_tags: Ints, unrefined: TrainedPos
) -> list[str]:
    """Retags the words inside names, and keeps NNP for those likely to be proper nouns.

    Those are a name's head, a symbol, and a word that seldom stands outside names.
    """
    tagger, scores = unrefined.tagger, unrefined.held_out_scores.copy()
    scores[:, tagger.tags.index(PROPER_NOUN)] = -np.inf
    retagged = tagger.decode(scores, observations.lengths)
    words, inside = observations.words, np.flatnonzero(name_tags != OUTSIDE)
    anywhere, in_names = Counter(words), Counter(words[index] for index in inside)
    refined = list(tags)
    for index in inside:
        word = words[index]
        if not (
            name_tags[index] in (WHOLE, END)
            or orthographic_class(word) in _SYMBOL_CLASSES
            or in_names[word] > _NAME_WORD_SHARE * anywhere[word]
        ):
            refined[index] = tagger.tags[retagged[index]]
    return refined
