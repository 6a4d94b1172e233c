"""Names of gene families and complexes, with their members."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from genelink.kb import readers

Family = tuple[str, list[int]]

_GROUP_SUFFIX = re.compile(r" (family|superfamily|subunits|genes)$")


def famplex_members(relations: Path) -> dict[str, set[str]]:
    """The HGNC symbols under each FamPlex entity, at any depth."""
    children: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for database, child, _, _, parent, *_ in readers.famplex(relations, 5):
        children[parent].append((database, child))
    members = {}
    for entity in children:
        found, pending = set(), list(children[entity])
        while pending:
            if (node := pending.pop()) not in found:
                found.add(node)
                pending += children.get(node[1], []) if node[0] == "FPLX" else []
        members[entity] = {symbol for database, symbol in found if database == "HGNC"}
    return members


def famplex_groundings(grounding_map: Path) -> Iterator[tuple[str, str, str]]:
    """Name, database and identifier."""
    for name, *targets in readers.famplex(grounding_map, 3):
        for database, identifier in zip(targets[::2], targets[1::2], strict=False):
            yield name, database, identifier


def famplex_families(
    entities: Path | None,
    relations: Path | None,
    grounding_map: Path | None,
    human_symbols: Mapping[str, int],
) -> Iterator[Family]:
    members = famplex_members(relations) if relations else {}
    names = []
    for entity, *_ in readers.famplex(entities, 1) if entities else ():
        name = entity.replace("_", " ")
        names += [(name, entity), (name.removesuffix(" family"), entity)]
    for name, database, entity in famplex_groundings(grounding_map) if grounding_map else ():
        if database == "FPLX":
            names.append((name, entity))
    for name, entity in names:
        yield name, [human_symbols[s] for s in members.get(entity, ()) if s in human_symbols]


def hgnc_families(groups: Mapping[str, list[int]]) -> Iterator[Family]:
    """HGNC's groups, also as running text has them: "Caspases" gives "Caspase"."""
    for name, members in groups.items():
        if len(set(members)) > 1:
            bare = _GROUP_SUFFIX.sub("", name)
            for form in (name, bare, re.sub(r"(?<=[^sui])s$", "", bare)):
                yield form, members
