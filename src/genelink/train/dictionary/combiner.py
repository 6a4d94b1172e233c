"""Learns how far to trust the dictionary and the CRF."""

from __future__ import annotations

from collections.abc import Sequence

from sklearn.linear_model import LogisticRegression

from genelink.document import Document
from genelink.evaluate import metrics
from genelink.recognize.dictionary.combine import Signs
from genelink.recognize.dictionary.crf import Crf
from genelink.recognize.dictionary.dictionary import ScoredNames
from genelink.recognize.dictionary.recognizer import read
from genelink.text.parsed import ParsedText


def weigh_signs(documents: Sequence[Document], names: ScoredNames, crf: Crf) -> dict[str, float]:
    """Neither model may have learned from these documents, or it would seem never to err."""
    accepted = [metrics.span_set(d, True) | metrics.alternatives(d) for d in documents]
    rows, labels = [], []
    for reading in read([ParsedText(document.text) for document in documents], names, crf):
        for match, signs in reading.proposals:
            rows.append(signs)
            labels.append(reading.sentence.place(*match[:2]) in accepted[reading.owner])
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(rows, labels)
    return dict(zip(Signs._fields, model.coef_[0].round(4).tolist(), strict=True))
