"""One gene while a table is being built."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from genelink.kb.model import GeneType, NameKind

MAX_NAME_LENGTH = 120
PLACEHOLDER = re.compile(
    r"""
    (LOC|MGC|RGD|ECK|IMAGE:|ENS[A-Z]*G|OTTMUSG)\d{4,} | LOC\d+ | (Gm|EG)\d{4,}  # serial numbers
    | [0-9A-Z]\d{6}[A-Z]\d\dRik\d? | [A-Z]{2}\d{6} | DKFZ[pP]\w+  # clones and ESTs
    | (si|zgc|wu|im|sb|id|gb|zmp|anon-\w+|BcDNA|BEST|EG|EP|CELE)[:_].* | f[a-z]\d\d[a-h]\d\d
    | Dmel[\\_].* | CT\d{5}
    | (?i: (putative\ |conserved\ )?(uncharacteri[sz]ed|hypothetical|unnamed|novel)
        \ (protein|gene|transcript|LOC\d+)\b.*
      | (predicted\ (pseudo)?gene|riken\ cdna|expressed\ sequence|cdna\ sequence|dna\ segment)\b.*
      | .*\ gene\ product\ from\ transcript\ .* | (pseudo|protein|ncRNA|tRNA|pseudogene) )
    """,
    re.VERBOSE,
)
_FLY = 7227
_FLY_ISOFORM = re.compile(r"\S+-P[A-Z]{1,2}")


@dataclass(slots=True)
class Gene:
    gene_id: int
    taxon: int
    symbol: str
    type_name: str
    location: str
    names: dict[str, int]  # NameKind bits by spelling; the symbol comes first
    xrefs: list[str] = field(default_factory=list)
    go_terms: list[str] = field(default_factory=list)
    publications: int = 0
    summary: str = ""
    inherited: bool = False  # from an earlier table, which found it worth keeping

    def add_names(self, names: Iterable[str], kind: NameKind) -> None:
        bits = int(kind)
        for spelling in names:
            name = " ".join(spelling.split())
            if not name or (name == self.symbol and kind != NameKind.FULL_NAME):
                continue
            if self.taxon == _FLY and _FLY_ISOFORM.fullmatch(name):
                continue
            too_long = len(name) > MAX_NAME_LENGTH and kind != NameKind.FULL_NAME
            if not too_long and not PLACEHOLDER.fullmatch(name):
                self.names[name] = self.names.get(name, 0) | bits

    def merge_respellings(self) -> None:
        """Keep one spelling of a long name. In short ones, letter case is evidence."""
        first: dict[str, str] = {}
        for name in [name for name in self.names if " " in name]:
            if (kept := first.setdefault(name.lower().replace("-", " "), name)) != name:
                self.names[kept] |= self.names.pop(name)

    @property
    def gene_type(self) -> GeneType:
        if self.type_name.endswith("RNA"):
            return GeneType.NCRNA
        known = {"protein-coding": GeneType.PROTEIN_CODING, "pseudo": GeneType.PSEUDO}
        return known.get(self.type_name, GeneType.OTHER)
