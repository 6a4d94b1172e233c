"""The linker's part of the bundle: its settings, its list of families and its BM25 index."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

from genelink.kb.species import HUMAN
from genelink.kb.store import GeneTable
from genelink.link.cosine.lexicon import SynonymIndex, TableLexicon
from genelink.link.cosine.linker import CosineLinker
from genelink.link.cosine.settings import Departure, Settings
from genelink.link.profiles import Profiles
from genelink.manifest import Source, find_part, read_manifest, write_manifest
from genelink.recognize.dictionary import Dictionary, score_to_margin

PART, FORMAT_VERSION = "cosine", 1
_FAMILIES, _INDEX = "families.txt", "index"


def open_cosine_linker(
    bundle: Path, table: GeneTable, taxa: frozenset[int] | None, threshold: float | None
) -> CosineLinker:
    """It links human genes unless `taxa` names others. `threshold` is a confidence from 0 to 1."""
    folder = find_part(bundle, PART)
    stored = read_manifest(folder, PART, FORMAT_VERSION).settings
    departures = frozenset(map(Departure, stored["linker"]["departures"]))
    settings = Settings(**{**stored["linker"], "departures": departures})
    if threshold is not None:
        settings = replace(settings, min_margin=score_to_margin(threshold))
    taxa = taxa or frozenset({HUMAN})
    # The stored index is of one table's human names. Any other lexicon builds its own.
    fits = taxa == {HUMAN} and stored["table"] == fingerprint(table)
    return CosineLinker(
        TableLexicon(table, taxa, SynonymIndex.open(folder / _INDEX) if fits else None),
        Profiles(find_part(bundle, "profiles"), table.history.items()),
        Dictionary(find_part(bundle, "dictionary")).margin,
        (folder / _FAMILIES).read_text(encoding="utf-8").splitlines(),
        settings,
    )


def save_cosine_part(
    out: Path,
    human: TableLexicon,
    families: Iterable[str],
    settings: Settings,
    credits: Iterable[Source] = (),
) -> None:
    human.index.save(out / _INDEX)
    (out / _FAMILIES).write_text("".join(f"{n}\n" for n in sorted(families)), encoding="utf-8")
    linker = {**asdict(settings), "departures": sorted(settings.departures)}
    write_manifest(
        out, PART, FORMAT_VERSION, credits, linker=linker, table=fingerprint(human.table)
    )


def fingerprint(table: GeneTable) -> str:
    return hashlib.sha256(json.dumps(table.manifest.files, sort_keys=True).encode()).hexdigest()
