"""Reports each name of a gene list as matched, ambiguous or unknown."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from typing import Literal, NamedTuple

from genelink.document import Gene, Span
from genelink.kb.history import WITHDRAWN
from genelink.kb.store import GeneTable, NameKind
from genelink.link import Linker
from genelink.names.dates import symbols_behind
from genelink.names.lookup import Lookup, gene_id_in, species_rank
from genelink.names.own import OwnNames
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

Status = Literal["matched", "ambiguous", "unknown"]

_MAX_NAME_LENGTH = 200
_BATCH = 2000
_SPECIES_SAMPLE, _CONTEXT_SAMPLE = 5000, 20
_KEPT_AS_TEXT = re.compile(r"""'(.+)|="(.+)\"""")
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d")
_NO_VALUE = frozenset("na n/a n.a. #n/a <na> nan null none nd n.d. unknown".split())
"""How tables mark an empty cell. Several are also aliases, and the fly has `na` and `nan`."""
_NUMBER = re.compile(r"\d+(?:\.0+)?")


class ListedGene(NamedTuple):
    id: int
    symbol: str
    name: str
    taxon: int


@dataclass(frozen=True, slots=True)
class NameMatch:
    """What one entry of a gene list means."""

    name: str
    status: Status
    basis: str
    """What the entry was taken for, such as `symbol`, `alias` or `date`; "" if for nothing."""
    genes: tuple[ListedGene, ...] = ()
    """The genes of a matched name, or those that an ambiguous one may mean, the likeliest first."""
    note: str = ""


class _Verdict(NamedTuple):
    status: Status
    basis: str = ""
    rows: Sequence[int] = ()
    note: str = ""


def _by_count(basis: str, rows: Sequence[int]) -> _Verdict:
    return _Verdict("matched" if len(rows) == 1 else "ambiguous", basis, rows)


class NameMatcher:
    """The table decides where it has the name. The linker orders rivals and suggests the rest."""

    def __init__(
        self, table: GeneTable, linker: Linker, own: OwnNames | None, taxa: Set[int]
    ) -> None:
        self._table, self._linker, self._own, self._taxa = table, linker, own, taxa
        self._lookup = Lookup(table)

    def match(self, names: Sequence[str], context: str = "") -> list[NameMatch]:
        cleaned = {name: clean(name) for name in names}
        distinct = dict.fromkeys(cleaned.values())
        # Among symbols, a bare number is as likely a date's serial number as a gene ID.
        lists_ids = 2 * sum(bool(_NUMBER.fullmatch(name)) for name in distinct) > len(distinct)
        verdicts = {name: self._look_up(name, lists_ids) for name in distinct}
        doubtful = [name for name, verdict in verdicts.items() if _needs_linker(name, verdict)]
        for start in range(0, len(doubtful), _BATCH):
            batch = doubtful[start : start + _BATCH]
            for name, genes in zip(batch, self._link(batch, context), strict=True):
                verdicts[name] = self._with_linker(name, verdicts[name], genes)
        matches = {name: self._report(name, verdicts[plain]) for name, plain in cleaned.items()}
        return [matches[name] for name in names]

    def _look_up(self, name: str, lists_ids: bool) -> _Verdict:
        if not name or len(name) > _MAX_NAME_LENGTH:
            return _Verdict("unknown")
        if self._own and (own := self._own.get(name)):
            if not own.gene_ids:
                return _Verdict("unknown", "blocked")
            rows = self._rows(candidate.id for candidate in self._linker.rank(name, ""))
            return _Verdict("matched" if rows else "unknown", "own", rows)
        lookup = self._lookup
        entries = lookup.entries(name, self._taxa)
        rows = lookup.official(name, entries)
        if name.lower() in _NO_VALUE and name not in map(self._table.symbol, rows):
            return _Verdict("unknown", "no value")
        if rows:
            return _by_count("symbol", rows)
        if (number := gene_id_in(name)) is not None:
            return self._number(name, number, lists_ids)
        if (symbols := symbols_behind(name)) is not None:
            return self._date(symbols, lookup.rows(entries))
        if _EXPONENT.fullmatch(name):
            note = "A spreadsheet may have made this number of a clone ID such as 2310009E13."
            return _Verdict("unknown", "number", note=note)
        members = [r for r in self._table.family_members(name_key(name)) if self._is_wanted(r)]
        rows = lookup.rows(entries)
        if len(members) > 1 and len(rows) != 1:
            return _Verdict("ambiguous", "family", lookup.by_fame([*rows, *members]))
        if rows:
            return _by_count("alias", rows)
        if rows := lookup.cross_referenced(name):
            return self._identified("cross-reference", rows)
        if rows := lookup.reworded(name, self._taxa):
            return _by_count("alias", rows)
        return _Verdict("unknown")

    def _number(self, name: str, number: int, lists_ids: bool) -> _Verdict:
        current = self._table.history.current(number)
        rows = self._rows([current])
        if not lists_ids and (symbols := symbols_behind(name)):
            as_date = self._date(symbols, [row for row in rows if self._is_wanted(row)])
            if set(as_date.rows) - set(rows):
                return as_date
        if current == number:
            return self._identified("id", rows)
        if current == WITHDRAWN:
            return _Verdict("unknown", "retired id", note="NCBI has withdrawn this gene.")
        note = f"NCBI has replaced this ID with {current}."
        verdict = self._identified("retired id", rows)
        return verdict._replace(note=f"{note} {verdict.note}".strip())

    def _identified(self, basis: str, rows: list[int]) -> _Verdict:
        """An identifier of another species' gene is a likely slip, so it is only shown."""
        if wanted := [row for row in rows if self._is_wanted(row)]:
            return _by_count(basis, wanted)
        note = self._elsewhere(rows[0]) if rows else "The gene table lacks this gene."
        return _Verdict("unknown", basis, note=note)

    def _date(self, symbols: list[str], as_written: list[int]) -> _Verdict:
        """Never matched, even with one candidate: the cell may always have held a real date."""
        entries = [e for symbol in symbols for e in self._lookup.entries(symbol, self._taxa)]
        entries.sort(key=lambda entry: not entry.kind & (NameKind.SYMBOL | NameKind.FORMER))
        rows = list(dict.fromkeys([*(entry.row for entry in entries), *as_written]))
        spellings = dict.fromkeys(entry.name.upper() for entry in entries)
        if spellings:
            note = f"A spreadsheet may have made this date of {' or '.join(spellings)}."
        else:
            note = "This looks like a date, but no symbol of this species turns into it."
        return _Verdict("ambiguous" if rows else "unknown", "date", rows, note)

    def _link(self, names: list[str], context: str) -> list[list[Gene]]:
        lead = f"{context} " if context else ""
        texts = [ParsedText(lead + name) for name in names]
        spans = [[Span(len(lead), len(text.text))] for text in texts]
        return [genes for (genes,) in self._linker.link(texts, spans)]

    def _with_linker(self, name: str, verdict: _Verdict, genes: list[Gene]) -> _Verdict:
        rows = self._rows(gene.id for gene in genes)
        if verdict.rows:
            return verdict._replace(rows=sorted(verdict.rows, key=lambda row: row not in rows))
        if rows:
            # However sure the linker is: a list also holds the pseudogenes that text seldom names.
            return _Verdict("ambiguous", "approximate", rows)
        anywhere = self._lookup.entries(name, self._table.table_taxa)
        if official := self._lookup.official(name, anywhere):
            return verdict._replace(note=self._elsewhere(official[0]))
        return verdict

    def _elsewhere(self, row: int) -> str:
        table = self._table
        species = table.taxon_name(table.taxa.item(row))
        return f"This is {table.symbol(row)} ({table.ids[row]}) of {species}, another species."

    def _is_wanted(self, row: int) -> bool:
        return self._table.taxa.item(row) in self._taxa

    def _rows(self, gene_ids: Iterable[int]) -> list[int]:
        return [row for row in map(self._table.row, gene_ids) if row is not None]

    def _report(self, name: str, verdict: _Verdict) -> NameMatch:
        table = self._table
        genes = tuple(
            ListedGene(table.ids.item(r), table.symbol(r), table.full_name(r), table.taxa.item(r))
            for r in verdict.rows
        )
        return NameMatch(name, verdict.status, verdict.basis, genes, verdict.note)


def clean(name: str) -> str:
    """Without stray white space, or the marks that keep a cell from becoming a date."""
    name = " ".join(name.split())
    guarded = _KEPT_AS_TEXT.fullmatch(name)
    return (guarded[1] or guarded[2]).rstrip("'") if guarded else name


def _needs_linker(name: str, verdict: _Verdict) -> bool:
    if verdict.status == "ambiguous":
        return verdict.basis in ("symbol", "alias")
    return not verdict.basis and len(name) <= _MAX_NAME_LENGTH and any(map(str.isalpha, name))


def infer_species(table: GeneTable, linker: Linker, names: Sequence[str], context: str) -> int:
    """The species of a list: the one that has most of its entries as symbols or identifiers."""
    distinct = list(dict.fromkeys(map(clean, names)))
    votes: Counter[int] = Counter()
    if context:
        for name in distinct[:_CONTEXT_SAMPLE]:
            votes.update(candidate.taxon for candidate in linker.rank(name, context)[:1])
    lookup = Lookup(table)
    for name in [] if votes else distinct[:: len(distinct) // _SPECIES_SAMPLE + 1]:
        entries = lookup.entries(name, table.table_taxa)
        if (number := gene_id_in(name)) is not None:
            row = table.row(table.history.current(number))
            exact = [] if row is None else [row]
        else:
            exact = [e.row for e in entries if e.name == name] or lookup.cross_referenced(name)
        votes.update(set(map(table.taxa.item, exact)))
        votes.update({table.taxa.item(entry.row) for entry in entries})
    return min(table.table_taxa, key=lambda taxon: (-votes[taxon], species_rank(taxon)))
