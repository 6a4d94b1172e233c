"""Trains the lexical SVM."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from genelink.recognize.dictionary.lexical import (
    LexicalSvm,
    term_features,
    whole_features,
    with_roles,
)
from genelink.recognize.dictionary.weights import Weights
from genelink.train.dictionary.contexts import narrow
from genelink.train.dictionary.examples import Example
from genelink.train.dictionary.listings import Listings

_LEAST_WEIGHT = 0.002


def train_lexical(examples: Mapping[str, Example], listings: Listings, seed: int) -> LexicalSvm:
    # Terms recur, so their features are extracted once and summed by a matrix product.
    roles, by_term, whole = (CountVectorizer(analyzer=list) for _ in range(3))
    names = roles.fit_transform(with_roles(example.terms) for example in examples.values())
    terms = by_term.fit_transform(map(term_features, roles.get_feature_names_out()))
    wholes = whole.fit_transform(
        whole_features(example.terms, listings.of(key)) for key, example in examples.items()
    )
    matrix = narrow(sparse.hstack([names @ terms, wholes], format="csr"))
    svm = LinearSVC(C=0.07, dual=True, tol=0.1, fit_intercept=False, random_state=seed)
    (weights,) = svm.fit(matrix, [example.is_name for example in examples.values()]).coef_
    features = np.append(by_term.get_feature_names_out(), whole.get_feature_names_out())
    kept = np.abs(weights) >= _LEAST_WEIGHT
    return LexicalSvm(Weights(features[kept].tolist(), weights[kept]))
