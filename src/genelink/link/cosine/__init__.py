"""The 2012 paper's linker: exact and BM25 mapping, cosine disambiguation and three filters."""

from genelink.link.cosine.lexicon import Lexicon, ListedLexicon, TableLexicon
from genelink.link.cosine.linker import CosineLinker, Decision, Filter
from genelink.link.cosine.settings import Departure, Settings
from genelink.link.cosine.stored import open_cosine_linker

__all__ = [
    "CosineLinker",
    "Decision",
    "Departure",
    "Filter",
    "Lexicon",
    "ListedLexicon",
    "Settings",
    "TableLexicon",
    "open_cosine_linker",
]
