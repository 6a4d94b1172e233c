"""Mapping, disambiguation and filtering, in the paper's order."""

from __future__ import annotations

import re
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
from genelink.link.learned.cue_words import SPECIES_WORDS
from genelink.link.profiles import Context, Profiles
from genelink.recognize.dictionary import margin_to_score
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

_PASSAGE_LENGTH = 4000
"""The paper's context is an abstract, so a longer text is cut into equal passages."""
_PRIOR_EXPONENT = 0.25
_TYPICAL_PUBLICATIONS = 100
_CACHED_NAMES = 50_000
_WORDS_BEFORE = re.compile(r"(?:\b(and|or)\s+|(/)|\b)([A-Za-z]+)\s+$")
_LOOK_BACK = 40


class Filter(StrEnum):
    CONFIDENCE = "dictionary confidence"
    LISTS = "families and cell lines"
    COSINE = "cosine"


class Option(NamedTuple):
    """A candidate gene, weighed in its context."""

    gene_id: int
    synonym: str
    similarity: float
    """The cosine, times the prior if that is on."""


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
        self._has_publications = bool(lexicon.table.publications.any())
        self._mapper = Mapper(lexicon)
        self._similarity = Similarity(lexicon, profiles)
        self._listed = TextCache(NameList(families).__contains__, _CACHED_NAMES, MAX_NAME_LENGTH)
        self._margins = TextCache(margin, _CACHED_NAMES, MAX_NAME_LENGTH)

    @property
    def threshold(self) -> float:
        margin = self.settings.min_margin
        return 0.0 if margin is None else margin_to_score(margin)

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
        decisions = self._decide(name, "", self._long_forms(ParsedText(context)), vector)
        return self._candidates(decisions, vector)

    def explain(self, text: ParsedText, spans: Sequence[Span]) -> list[list[Candidate]]:
        context = self._similarity.context(text.text)
        return [self._candidates(decisions, context) for decisions in self.decide(text, spans)]

    def decide(self, text: ParsedText, spans: Sequence[Span]) -> list[list[Decision]]:
        """For each span, a decision on each of its names that maps to any gene."""
        long_forms = self._long_forms(text) if spans else {}
        length = len(text.text) // (len(text.text) // _PASSAGE_LENGTH + 1) + 1
        contexts: dict[int, Context] = {}
        made: dict[tuple[str, str, int], list[Decision]] = {}
        decisions: list[list[Decision]] = []
        for span in spans:
            if span.type != "Gene":
                decisions.append([])
                continue
            name = _excerpt(text, span.start, span.end)
            start = span.start // length * length
            if start not in contexts:
                contexts[start] = self._similarity.context(text.text[start : start + length])
            species = _species_before(text, span.start)
            if (key := (name, species, start)) not in made:
                made[key] = self._decide(name, species, long_forms, contexts[start])
            decisions.append(made[key])
        return decisions

    def _long_forms(self, text: ParsedText) -> dict[str, str]:
        if Departure.ABBREVIATIONS not in self.settings.departures:
            return {}
        return {
            name_key(_excerpt(text, *found.short)): _excerpt(text, *found.long)
            for found in reversed(text.abbreviations)
        }

    def _decide(
        self, name: str, species: str, long_forms: dict[str, str], context: Context
    ) -> list[Decision]:
        """`species` is the word for one that stands before the name, if any."""
        matches = self._mapper.map(name, self.settings)
        if not matches and name_key(name) in long_forms:
            matches = [Match(name, "exact", ())]
        decisions = []
        for match in matches:
            names = [match.name] if len(matches) > 1 else [match.name, name]
            if long_form := long_forms.get(name_key(match.name)):
                match = self._reconcile(match, long_form)
                names.append(match.name)
            if options := self._weigh(self._of_named_species(match, species or name), context):
                margin = max(map(self._margins.__getitem__, names))
                rejected_by = self._filter(names, margin, options[0])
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

    def _of_named_species(self, match: Match, name: str) -> Match:
        word = name.partition(" ")[0].lower()
        if Departure.SPECIES not in self.settings.departures or word not in SPECIES_WORDS:
            return match
        # The word may be part of the name, as in `murine double minute 2`.
        return match._replace(
            synonyms=[
                synonym
                for synonym in match.synonyms
                if word in synonym.name.lower().split()
                or self._gene(synonym.gene_id, 0).taxon == SPECIES_WORDS[word]
            ]
        )

    def _weigh(self, match: Match, context: Context) -> list[Option]:
        """Orthologs share a profile, so of equals, one spelled as in the text comes first."""
        by_spelling = sorted(match.synonyms, key=lambda synonym: synonym.name == match.name)
        synonyms = dict(by_spelling)
        options = [
            Option(gene, synonyms[gene], cosine * self._prior(gene))
            for gene, cosine in self._similarity.cosines(context, sorted(synonyms)).items()
        ]
        return sorted(options, key=lambda found: (-found.similarity, found.synonym != match.name))

    def _prior(self, gene_id: int) -> float:
        table = self._lexicon.table
        if Departure.PRIOR not in self.settings.departures or (row := table.row(gene_id)) is None:
            return 1.0
        papers = table.group_publications.item(row)
        if not papers and not (table.taxa.item(row) == HUMAN and self._has_publications):
            return 1.0  # No count is not a count of none: the table may lack that gene2pubmed.
        return float(((1 + papers) / _TYPICAL_PUBLICATIONS) ** _PRIOR_EXPONENT)

    def _filter(self, names: list[str], margin: float, best: Option) -> Filter | None:
        settings = self.settings
        if settings.min_margin is not None and margin < settings.min_margin:
            return Filter.CONFIDENCE
        if settings.lists and any(self._listed[name] for name in (*names, best.synonym)):
            return Filter.LISTS
        if settings.min_cosine is not None and best.similarity <= settings.min_cosine:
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

    def _candidates(self, decisions: list[Decision], context: Context) -> list[Candidate]:
        candidates: dict[int, Candidate] = {}
        for decision in decisions:
            for option in decision.options:
                candidates.setdefault(option.gene_id, self._candidate(decision, option, context))
        return sorted(candidates.values(), key=lambda candidate: -candidate.confidence)

    def _candidate(self, decision: Decision, option: Option, context: Context) -> Candidate:
        """The name's confidence is divided among its genes by their similarities."""
        total = sum(rival.similarity for rival in decision.options)
        share = option.similarity / total if total else 1 / len(decision.options)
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


def _species_before(text: ParsedText, start: int) -> str:
    """NCBI's spans leave out the `rat` of `rat insulin`. The last of a list says too little."""
    found = _WORDS_BEFORE.search(text.text, max(start - _LOOK_BACK, 0), start)
    word = found[3].lower() if found and not (found[1] or found[2]) else ""
    return word if word in SPECIES_WORDS else ""


def _excerpt(text: ParsedText, start: int, end: int) -> str:
    return " ".join(text.text[start:end].split())
