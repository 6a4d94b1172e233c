"""Mapping, disambiguation and filtering, in the paper's order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from genelink.cache import TextCache
from genelink.document import Candidate, Evidence, Gene, Span
from genelink.kb.species import HUMAN
from genelink.link.cosine.lexicon import Lexicon
from genelink.link.cosine.lists import NameList
from genelink.link.cosine.mapping import MAX_NAME_LENGTH, Mapper, Match
from genelink.link.cosine.settings import Departure, Settings
from genelink.link.cosine.similarity import Similarity
from genelink.link.profiles import Context, Profiles
from genelink.recognize.dictionary import margin_to_score
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

_PASSAGE_LENGTH = 4000
"""The paper's context is an abstract, so a longer text is cut into equal passages."""
_PRIOR_EXPONENT = 0.25
_CACHED_NAMES = 50_000


class Filter(StrEnum):
    CONFIDENCE = "dictionary confidence"
    LISTS = "families and cell lines"
    COSINE = "cosine"


class Option(NamedTuple):
    """A candidate gene, weighed in its context."""

    gene_id: int
    synonym: str
    cosine: float
    weight: float


class Decision(NamedTuple):
    """How one name was mapped, disambiguated and filtered."""

    match: Match
    long_form: str | None
    margin: float
    options: list[Option]
    """Best first."""
    rejected_by: Filter | None


class CosineLinker:
    """The linker of the 2012 paper. `open_cosine_linker` gives the shipped one."""

    def __init__(
        self,
        lexicon: Lexicon,
        profiles: Profiles,
        margin: Callable[[str], float],
        families: Iterable[str] = (),
        settings: Settings | None = None,
    ) -> None:
        """
        Args:
            margin: A name's dictionary confidence, such as `Dictionary(folder).margin`.
            families: The names of families and cell lines, which are never linked.
            settings: The paper's, if left out. The attribute may be replaced at any time.
        """
        self.settings = settings or Settings()
        self._lexicon = lexicon
        self._mapper = Mapper(lexicon)
        self._similarity = Similarity(lexicon, profiles)
        self._listed = TextCache(NameList(families).__contains__, _CACHED_NAMES, MAX_NAME_LENGTH)
        self._margins = TextCache(margin, _CACHED_NAMES, MAX_NAME_LENGTH)

    def link(
        self, texts: Sequence[ParsedText], spans: Sequence[Sequence[Span]]
    ) -> list[list[list[Gene]]]:
        return [
            [self._genes(decisions) for decisions in self.decide(text, found)]
            for text, found in zip(texts, spans, strict=True)
        ]

    def rank(self, name: str, context: str) -> list[Candidate]:
        name = " ".join(name.split())
        vector = self._similarity.context(f"{name} {context}")
        candidates: dict[int, Candidate] = {}
        for decision in self._decide(name, self._long_forms(ParsedText(context)), vector):
            for option in decision.options:
                candidates.setdefault(option.gene_id, self._candidate(decision, option, vector))
        return sorted(candidates.values(), key=lambda candidate: -candidate.confidence)

    def decide(self, text: ParsedText, spans: Sequence[Span]) -> list[list[Decision]]:
        """For each span, a decision on each of its names that maps to any gene."""
        long_forms = self._long_forms(text) if spans else {}
        length = len(text.text) // (len(text.text) // _PASSAGE_LENGTH + 1) + 1
        contexts: dict[int, Context] = {}
        made: dict[tuple[str, int], list[Decision]] = {}
        decisions: list[list[Decision]] = []
        for span in spans:
            if span.type != "Gene":
                decisions.append([])
                continue
            name = " ".join(text.text[span.start : span.end].split())
            start = span.start // length * length
            if start not in contexts:
                contexts[start] = self._similarity.context(text.text[start : start + length])
            if (name, start) not in made:
                made[name, start] = self._decide(name, long_forms, contexts[start])
            decisions.append(made[name, start])
        return decisions

    def _long_forms(self, text: ParsedText) -> dict[str, str]:
        if Departure.ABBREVIATIONS not in self.settings.departures:
            return {}
        return {
            name_key(text.text[slice(*found.short)]): " ".join(
                text.text[slice(*found.long)].split()
            )
            for found in reversed(text.abbreviations)
        }

    def _decide(self, name: str, long_forms: dict[str, str], context: Context) -> list[Decision]:
        matches = self._mapper.map(name, self.settings)
        if not matches and name_key(name) in long_forms:
            matches = [Match(name, "exact", ())]
        decisions = []
        for match in matches:
            long_form = long_forms.get(name_key(match.name))
            names = [name] if len(matches) == 1 else []
            if long_form:
                match = self._reconcile(match, long_form)
            if not match.synonyms:
                continue
            margin = max(self._margins[n] for n in [*names, match.name])
            options = self._weigh(match, context)
            rejected_by = self._filter([*names, match.name], margin, options[0].cosine)
            decisions.append(Decision(match, long_form, margin, options, rejected_by))
        return decisions

    def _reconcile(self, short: Match, long_form: str) -> Match:
        """The genes that both forms of an abbreviation allow or, failing that, the surer form's."""
        matches = self._mapper.map(long_form, self.settings)
        if len(matches) != 1:
            return short
        genes = {synonym.gene_id for synonym in matches[0].synonyms}
        if shared := [synonym for synonym in short.synonyms if synonym.gene_id in genes]:
            return short._replace(synonyms=shared)
        if matches[0].kind == "approximate" and short.synonyms:
            return short
        return matches[0]

    def _weigh(self, match: Match, context: Context) -> list[Option]:
        synonyms = dict(reversed(match.synonyms))
        options = [
            Option(gene, synonyms[gene], cosine, cosine * self._prior(gene))
            for gene, cosine in self._similarity.cosines(context, sorted(synonyms)).items()
        ]
        return sorted(options, key=lambda option: -option.weight)

    def _prior(self, gene_id: int) -> float:
        table = self._lexicon.table
        if Departure.PRIOR not in self.settings.departures or (row := table.row(gene_id)) is None:
            return 1.0
        return float((1 + table.group_publications.item(row)) ** _PRIOR_EXPONENT)

    def _filter(self, names: list[str], margin: float, cosine: float) -> Filter | None:
        settings = self.settings
        if settings.min_margin is not None and margin < settings.min_margin:
            return Filter.CONFIDENCE
        if settings.lists and any(self._listed[name] for name in names):
            return Filter.LISTS
        if settings.min_cosine is not None and cosine <= settings.min_cosine:
            return Filter.COSINE
        return None

    def _genes(self, decisions: list[Decision]) -> list[Gene]:
        kept = {d.options[0].gene_id: d.margin for d in decisions if d.rejected_by is None}
        return [self._gene(gene_id, margin_to_score(margin)) for gene_id, margin in kept.items()]

    def _gene(self, gene_id: int, confidence: float) -> Gene:
        table = self._lexicon.table
        if (row := table.row(gene_id)) is None:
            return Gene(gene_id, self._lexicon.names(gene_id)[0], HUMAN, confidence)
        return Gene(gene_id, table.symbol(row), table.taxa.item(row), confidence)

    def _candidate(self, decision: Decision, option: Option, context: Context) -> Candidate:
        """The name's confidence is divided among its genes by their weights."""
        total = sum(rival.weight for rival in decision.options)
        share = option.weight / total if total else 1 / len(decision.options)
        gene = self._gene(option.gene_id, share * margin_to_score(decision.margin))
        row = self._lexicon.table.row(gene.id)
        words = self._similarity.shared_words(context, gene.id)
        return Candidate(
            gene.id,
            gene.symbol,
            "" if row is None else self._lexicon.table.full_name(row),
            gene.taxon,
            gene.confidence,
            Evidence(option.synonym, decision.match.kind, decision.long_form, None, words),
        )
