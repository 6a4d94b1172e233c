"""Train the 2012 paper's linker: its list of families and cell lines, and its thresholds."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from genelink.document import Document
from genelink.kb.store import GeneTable
from genelink.link.cosine import CosineLinker, Departure, Settings, TableLexicon
from genelink.link.cosine.stored import save_cosine_part
from genelink.link.profiles import Profiles
from genelink.manifest import find_part
from genelink.recognize.dictionary import Dictionary, DictionaryRecognizer
from genelink.train import corpora, credits, unlabelled
from genelink.train.cosine import lists
from genelink.train.cosine.tuning import Task, training_abstracts, tune

log = logging.getLogger(__name__)


class FamilyLists(NamedTuple):
    for_tuning: set[str]
    """Made without the labels of the abstracts that the thresholds are set on."""
    final: set[str]


def family_lists(data: Path, table: GeneTable, tuned_on: Sequence[Document]) -> FamilyLists:
    listed = lists.table_families(table) | lists.class_names(table)
    listed |= lists.cell_lines(table, unlabelled.abstracts(data))
    gnormplus, nlm_gene = (corpora.pubtator(data, name) for name in ("gnormplus", "nlm-gene"))

    def amended(left_out: set[str | None]) -> set[str]:
        strict, loose = ([d for d in c if d.id not in left_out] for c in (gnormplus, nlm_gene))
        # NLM-Gene links many family names to one gene, so it may add names but not drop any.
        return lists.amend(listed, table, strict) | lists.amend((), table, strict + loose)

    return FamilyLists(amended({document.id for document in tuned_on}), amended(set()))


def train_cosine(data: Path, table: GeneTable, bundle: Path, out: Path, seed: int = 0) -> None:
    """Write the part to `out`. The dictionary and the profiles come from `bundle`."""
    dictionary = find_part(bundle, "dictionary")
    task = Task.recognized(data, training_abstracts(data), DictionaryRecognizer(dictionary))
    families = family_lists(data, table, task.gold)
    lexicon, profiles = TableLexicon(table), Profiles(find_part(bundle, "profiles"))
    linker = CosineLinker(lexicon, profiles, Dictionary(dictionary).margin, families.for_tuning)
    settings = tune(linker, task, Settings(departures=frozenset(Departure)), seed)
    log.info("cosine: F %.1f in training with %s", 100 * task.score(linker, settings).f1, settings)
    sources = credits.sources(data, "gnormplus", "nlm-gene", "text")
    save_cosine_part(out, lexicon, families.final, settings, sources)
