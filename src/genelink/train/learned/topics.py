"""What the unlabelled text teaches about species."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from genelink.document import Document
from genelink.kb.store import GeneTable
from genelink.link.learned.cues import TOPIC_BUCKETS, CueScanner, Scan
from genelink.link.learned.species import WordModel
from genelink.link.learned.species_words import CueKind
from genelink.pipeline import batches
from genelink.ragged import Ints, bounds_of
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

_MOST_TEXTS = 9000
_LEAST_TEXTS = 30
_CLEAR_MAJORITY = 0.8


def _scans(scanner: CueScanner, documents: Iterable[Document]) -> Iterator[tuple[Document, Scan]]:
    for batch in batches(documents):
        yield from zip(batch, scanner.scan([ParsedText(d.text) for d in batch]), strict=True)


def false_species_names(table: GeneTable, documents: Iterable[Document]) -> frozenset[str]:
    """Taxonomy names, such as `spot` or `Cancer`, that are seldom labelled as species."""
    scanner = CueScanner(table, frozenset())
    uses: Counter[str] = Counter()
    labelled: Counter[str] = Counter()
    for document, scan in _scans(scanner, documents):
        species = [e for e in document.extras.get("entities", ()) if e.type == "Species"]
        for cue in scan.cues:
            name = document.text[cue.start : cue.end]
            if cue.kind == CueKind.NAME and species and " " not in name:
                key = name_key(name)
                uses[key] += 1
                labelled[key] += any(e.start < cue.end and cue.start < e.end for e in species)
    return frozenset(key for key, count in uses.items() if labelled[key] < count / 5)


def train_topic_model(scanner: CueScanner, documents: Iterable[Document], seed: int) -> WordModel:
    """Texts that name one species teach which other words go with it."""
    by_taxon: dict[int, list[Ints]] = defaultdict(list)
    for _, scan in _scans(scanner, documents):
        taxa = Counter(cue.taxon for cue in scan.cues if cue.is_name or cue.kind == CueKind.PERSON)
        for taxon, count in taxa.most_common(1):
            if count >= _CLEAR_MAJORITY * taxa.total():
                by_taxon[taxon].append(scan.topics)
    draw = random.Random(seed)
    samples = [
        (taxon, topics)
        for taxon, texts in sorted(by_taxon.items())
        if len(texts) >= _LEAST_TEXTS
        for topics in draw.sample(texts, min(len(texts), _MOST_TEXTS))
    ]
    words = word_matrix([topics for _, topics in samples])
    model = LogisticRegression(C=10, solver="saga", tol=0.01, random_state=seed)
    model.fit(words, [taxon for taxon, _ in samples])
    weights = np.vstack([model.coef_.T, model.intercept_])
    if len(model.classes_) == 2:  # scikit-learn then keeps the second class's column alone
        weights = np.hstack([np.zeros_like(weights), weights])
    # Coarse steps change no answer, and leave most weights at a compressible zero.
    weights = (weights * 16).round() / 16 + 0.0
    return WordModel(model.classes_.tolist(), weights.astype(np.float16))


def word_matrix(texts: Sequence[Ints]) -> csr_matrix:
    """Each text's word hashes, scaled as `WordModel` scales them."""
    sizes = np.array([len(topics) for topics in texts])
    columns = np.concatenate(texts)
    rows = np.repeat(sizes.clip(1) ** -0.5, sizes), columns, bounds_of(sizes)
    return csr_matrix(rows, shape=(len(texts), TOPIC_BUCKETS), dtype=np.float32)
