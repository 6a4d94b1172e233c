"""Training of the 2012 paper's recognizer."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path

from genelink.document import Document
from genelink.evaluate.biocreative import read_bc2gm
from genelink.kb.store import GeneTable
from genelink.manifest import write_manifest
from genelink.recognize.dictionary.crf import Crf
from genelink.recognize.dictionary.dictionary import FORMAT_VERSION, PART
from genelink.train import credits
from genelink.train.dictionary.builder import DictionaryBuilder, Supervision
from genelink.train.dictionary.classes import learn_classes
from genelink.train.dictionary.combiner import weigh_signs
from genelink.train.dictionary.crf import train_crf
from genelink.train.dictionary.listings import Listings
from genelink.train.dictionary.stream import unlabelled_stream

_HELD_OUT_STEP = 5

log = logging.getLogger(__name__)


def train_dictionary(
    data: Path, table: GeneTable, vectors: Path, work: Path, out: Path, seed: int
) -> None:
    """Train the dictionary, the CRF and their combination, and write them to `out`."""
    DictionaryTraining(data, table, vectors, work, seed).run(out)


class DictionaryTraining:
    def __init__(self, data: Path, table: GeneTable, vectors: Path, work: Path, seed: int) -> None:
        self._documents = read_bc2gm(data / "train" / "bc2gm")
        self._listings = Listings(table)
        self.stream = unlabelled_stream(data, work)
        self._vectors, self._seed = vectors, seed
        self._sources = [*credits.sources(data, "bc2gm", "text"), *table.manifest.sources]

    def run(self, out: Path) -> DictionaryBuilder:
        """Write the part, and return the builder of its dictionary."""
        weights = self._weigh()
        builder, crf = self._fit(self._documents)
        names = builder.build()
        log.info("The dictionary has %d entries", len(names.entries))
        out.mkdir(parents=True, exist_ok=True)
        names.save(out)
        crf.save(out)
        write_manifest(out, PART, FORMAT_VERSION, self._sources, weights=weights, seed=self._seed)
        return builder

    def _weigh(self) -> dict[str, float]:
        """Learn the combination on a fifth of the sentences, with models trained on the rest."""
        held_out = self._documents[::_HELD_OUT_STEP]
        builder, crf = self._fit([d for n, d in enumerate(self._documents) if n % _HELD_OUT_STEP])
        return weigh_signs(held_out, builder.excerpt(held_out), crf)

    def _fit(self, documents: Sequence[Document]) -> tuple[DictionaryBuilder, Crf]:
        log.info("Training the SVMs and the CRF on %d sentences", len(documents))
        supervision = Supervision(documents, self._listings, self._seed)
        crf = train_crf(documents, learn_classes(self._vectors, supervision.sentences, self._seed))
        return DictionaryBuilder(supervision, self.stream), crf
