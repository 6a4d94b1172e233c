"""Gathers the dictionary's candidates, and scores them with the two SVMs."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from genelink.document import Document
from genelink.recognize.dictionary.dictionary import ScoredNames
from genelink.recognize.dictionary.entries import LINKING_CUT, MAX_KEY_LENGTH, Entries
from genelink.recognize.dictionary.names import Terms, entry_key, split_terms, term_key
from genelink.train.dictionary.contexts import Contexts
from genelink.train.dictionary.couplings import count_couplings
from genelink.train.dictionary.examples import collect_examples, find_barriers, label
from genelink.train.dictionary.fcg import FcgSvm
from genelink.train.dictionary.lexical import train_lexical
from genelink.train.dictionary.listings import Listings
from genelink.train.dictionary.stream import Stream

FCG_SHARE = 0.35
"""The FCG SVM's part in an entry's margin. The rest is the lexical SVM's."""

log = logging.getLogger(__name__)


class Supervision:
    """All that labelled sentences and the gene table teach, without the unlabelled text."""

    def __init__(self, documents: Sequence[Document], listings: Listings, seed: int) -> None:
        self.listings, self.seed = listings, seed
        self.sentences = [label(document) for document in documents]
        self.barriers = find_barriers(self.sentences)
        self.examples = collect_examples(self.sentences, self.barriers)
        self.contexts = Contexts(self.sentences, self.barriers, seed)
        self.lexical = train_lexical(self.examples, listings, seed)

    def can_match(self, terms: Terms) -> bool:
        return terms[0] not in self.barriers and terms[-1] not in self.barriers


class DictionaryBuilder:
    """The candidates are the table's names, the text's phrases and the labelled names."""

    def __init__(self, supervision: Supervision, stream: Stream) -> None:
        self.supervision = supervision
        couplings = count_couplings(stream, supervision.contexts, supervision.barriers)
        log.info("Counted the contexts of %d phrases", len(couplings.rows))
        examples = supervision.examples
        matchable = [e for e in examples.values() if supervision.can_match(e.terms)]
        self._fcg = FcgSvm(couplings, matchable, supervision.seed)
        # Where the sources spell one key differently, the last one counts.
        self._candidates: dict[str, Terms] = {
            **supervision.listings.names,
            **dict(zip(couplings.rows, couplings.spellings, strict=True)),
            **{key: example.terms for key, example in examples.items() if example.is_name},
        }

    def build(self) -> ScoredNames:
        return self._score(self._candidates, FCG_SHARE)

    def excerpt(self, documents: Iterable[Document], fcg_share: float = FCG_SHARE) -> ScoredNames:
        """The entries that some documents could match: the same answers, for far less work."""
        wanted = {key for document in documents for key in _keys_in(document.text)}
        found = sorted(wanted & self._candidates.keys())
        return self._score({key: self._candidates[key] for key in found}, fcg_share)

    def _score(self, candidates: Mapping[str, Terms], fcg_share: float) -> ScoredNames:
        listings, lexical = self.supervision.listings, self.supervision.lexical
        names = {key: t for key, t in candidates.items() if self.supervision.can_match(t)}
        by_spelling = np.array([lexical.margin(t, listings.of(key)) for key, t in names.items()])
        margins = fcg_share * self._fcg.margins(names.values()) + (1 - fcg_share) * by_spelling
        # Most runs of words are plainly no names. Leaving them out keeps the dictionary small.
        kept = {
            key: margin
            for (key, terms), margin in zip(names.items(), margins.tolist(), strict=True)
            if margin >= LINKING_CUT or len(terms) == 1 or key in listings.names
        }
        return ScoredNames(Entries.build(kept, listings.names, self.supervision.barriers), lexical)


def _keys_in(text: str) -> Iterator[str]:
    terms = split_terms(text)
    for start, term in enumerate(terms):
        yield entry_key([term])
        key = ""
        for following in terms[start:]:
            key += term_key(following)
            if len(key) > MAX_KEY_LENGTH:
                break
            yield key
