"""The words under which BM25 indexes a name."""

from __future__ import annotations

import re

from genelink.link.stopwords import ENGLISH
from genelink.text.keys import fold

# The paper's Table 1.
BIOLOGICAL = frozenset(
    """
    activate anti antibody cdna complex domain domains dominant enzymes family families gene genes
    linked homolog homology human humans like mrna negative promoter promoters receptor subfamily
    subunit superfamily
    """.split()
)
STOP_WORDS = ENGLISH | BIOLOGICAL

_LETTERS_OR_DIGITS = re.compile(r"[a-z]+|[0-9]+")
_ARTICLE = re.compile(r"^a\s+")


def index_terms(name: str) -> list[str]:
    """Split at punctuation and between letters and digits, without stop words.

    `a` is one only where it is an article, since it also tells cyclin A from cyclin B.
    """
    terms = _LETTERS_OR_DIGITS.findall(_ARTICLE.sub("", fold(name)))
    return [term for term in terms if term not in STOP_WORDS]
