"""The learned linker."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from genelink.document import Candidate, Evidence, Gene, Span
from genelink.kb.store import GeneTable
from genelink.link.learned import ranking
from genelink.link.learned.candidates import CandidateFinder
from genelink.link.learned.cues import CueScanner
from genelink.link.learned.matches import QUALITY, Level
from genelink.link.learned.ranking import Scorer
from genelink.link.learned.reading import Reading, Sense, may_be_gene
from genelink.link.learned.species import EvidenceModel, WordModel
from genelink.link.learned.usage import Usage
from genelink.link.profiles import Context, Profiles
from genelink.text.keys import name_key
from genelink.text.parsed import ParsedText

_LEAST_LISTED_CHANCE = 0.0005
_CONTEXT_WORDS = 5
_MATCH_WORDS = {
    Level.KEY: "exact",
    Level.LEARNED: "learned",
    Level.SCATTERED_WORDS: "approximate",
    Level.APPROXIMATE: "approximate",
    Level.PHRASE_WITHIN: "approximate",
    Level.FAMILY_MEMBER: "family",
}


@dataclass
class Rankers:
    species_weights: NDArray[np.float64]
    group: Scorer
    taxon: Scorer
    verdict: Scorer


class Reader:
    """Turns a text and its spans into a reading, with everything that no ranker decides."""

    def __init__(
        self,
        table: GeneTable,
        usage: Usage,
        scanner: CueScanner,
        topic_model: WordModel,
        habit_model: WordModel | None = None,
    ) -> None:
        self._finder = CandidateFinder(table, usage)
        self._scanner = scanner
        self._species = EvidenceModel(table.table_taxa, topic_model, habit_model)

    def read(self, texts: Sequence[ParsedText], spans: Sequence[Sequence[Span]]) -> list[Reading]:
        if not texts:
            return []
        readings = [
            Reading(text, found, self._finder, scan)
            for text, found, scan in zip(texts, spans, self._scanner.scan(texts), strict=True)
        ]
        for reading, evidence in zip(readings, self._species.evidence(readings), strict=True):
            reading.evidence_rows, reading.evidence = self._species.rows, evidence
        return readings


@dataclass
class LearnedLinker:
    table: GeneTable
    reader: Reader
    profiles: Profiles
    rankers: Rankers
    taxa: Set[int] | None
    threshold: float
    given_species_offset: float = 0.0
    """Ruling out species makes every answer look surer. This takes that back, in log odds."""

    def with_options(self, taxa: Set[int] | None, threshold: float | None) -> LearnedLinker:
        threshold = self.threshold if threshold is None else threshold
        return replace(self, taxa=taxa, threshold=threshold)

    def link(
        self, texts: Sequence[ParsedText], spans: Sequence[Sequence[Span]]
    ) -> list[list[list[Gene]]]:
        readings = self.judge(texts, spans)
        return [
            self.genes(readings[index]) if index in readings else [[] for _ in found]
            for index, found in enumerate(spans)
        ]

    def judge(
        self, texts: Sequence[ParsedText], spans: Sequence[Sequence[Span]]
    ) -> dict[int, Reading]:
        """A fully ranked reading of each text that has spans, by the text's index."""
        chosen = [index for index, found in enumerate(spans) if any(map(may_be_gene, found))]
        readings = self.reader.read([texts[n] for n in chosen], [spans[n] for n in chosen])
        self.judge_readings([reading for reading in readings if reading.senses])
        return dict(zip(chosen, readings, strict=True))

    def judge_readings(self, readings: Sequence[Reading]) -> None:
        if not readings:
            return
        self._rank_groups(readings)
        ranking.rank_taxa(readings, self.rankers.taxon, self.taxa)
        offset = 0.0 if self.taxa is None else self.given_species_offset
        ranking.judge(readings, lambda rows: self.rankers.verdict(rows) + np.float32(offset))

    def genes(self, reading: Reading) -> list[list[Gene]]:
        """Each span's genes, once the reading's senses have been judged."""
        genes: list[list[tuple[int, Gene]]] = [[] for _ in reading.spans]
        for sense in reading.senses:
            row = self._allowed_row(sense, sense.taxon)
            confidence = round(sense.confidence, 3)
            if row is not None and confidence >= self.threshold:
                gene = Gene(
                    self.table.ids.item(row), self.table.symbol(row), sense.taxon, confidence
                )
                for index, place in zip(sense.spans, sense.places, strict=True):
                    genes[index].append((place, gene))
        return [_in_order(listed) for listed in genes]

    def rank(self, name: str, context: str) -> list[Candidate]:
        name = name.strip()
        if not name:
            return []
        # The name goes last, so that a context such as "mouse" stands right before it.
        text = f"{context} {name}"
        (reading,) = self.reader.read([ParsedText(text)], [[Span(len(context) + 1, len(text))]])
        if self.taxa is not None:  # Here the user asks for these species, whatever the context.
            reading.evidence_rows = {taxon: reading.evidence_rows[taxon] for taxon in self.taxa}
        return self._explain(reading)[0]

    def explain(self, text: ParsedText, spans: Sequence[Span]) -> list[list[Candidate]]:
        """A candidate's confidence is its chance, given that the name is a gene's at all."""
        return self._explain(*self.reader.read([text], [spans]))

    def _explain(self, reading: Reading) -> list[list[Candidate]]:
        (context,) = self._rank_groups([reading])
        candidates: list[list[Candidate]] = [[] for _ in reading.spans]
        for choice in range(max((len(sense.groups) for sense in reading.senses), default=0)):
            senses = [sense for sense in reading.senses if choice < len(sense.groups)]
            for sense in senses:
                sense.choice = choice
            senses = [s for s in senses if s.group_chances[choice] >= _LEAST_LISTED_CHANCE]
            if not senses:
                continue
            ranking.rank_taxa([reading], self.rankers.taxon, self.taxa)
            for sense in senses:
                found = self._candidates(reading, sense, context)
                for index in sense.spans:
                    candidates[index] += found
        return [_best_first(found) for found in candidates]

    def _rank_groups(self, readings: Sequence[Reading]) -> list[Context]:
        contexts = self.profiles.contexts([reading.parsed for reading in readings])
        for reading in readings:
            ranking.weigh_species(reading, self.rankers.species_weights, self.taxa)
        ranking.describe_groups(readings, contexts, self.profiles)
        ranking.rank_groups(readings, self.rankers.group)
        return contexts

    def _allowed_row(self, sense: Sense, taxon: int) -> int | None:
        return sense.row(taxon) if self.taxa is None or taxon in self.taxa else None

    def _candidates(self, reading: Reading, sense: Sense, context: Context) -> list[Candidate]:
        shared = self.profiles.shared_words(context, sense.group.lead_id, _CONTEXT_WORDS + 1)
        own_key = name_key(sense.name)
        words = tuple(word for word in shared if word != own_key)[:_CONTEXT_WORDS]
        candidates = []
        for taxon, chance in sense.taxon_chances.items():
            confidence = sense.group_chances[sense.choice] * chance
            if confidence < _LEAST_LISTED_CHANCE:
                continue
            if (row := self._allowed_row(sense, taxon)) is not None:
                candidates.append(
                    Candidate(
                        self.table.ids.item(row),
                        self.table.symbol(row),
                        self.table.full_name(row),
                        taxon,
                        round(confidence, 3),
                        self._evidence(reading, sense, taxon, words),
                    )
                )
        return candidates

    def _evidence(
        self, reading: Reading, sense: Sense, taxon: int, words: tuple[str, ...]
    ) -> Evidence:
        matches = [match for match in sense.matches(sense.group) if match]
        own_hits = [hit for match in matches if (hit := match.hit(taxon))]
        hits = own_hits or [match.best for match in matches]
        name = self.table.name
        hit = max(hits, key=lambda hit: (hit[QUALITY], hit.rewrite, hit.row, name(hit.name_number)))
        cues = (sense.attached, reading.first_cues.get(taxon))
        cue = next((cue for cue in cues if cue and cue.taxon == taxon), None)
        return Evidence(
            name(hit.name_number),
            _MATCH_WORDS.get(Level(hit.level), "variant") if own_hits else "ortholog",
            sense.long_form,
            reading.text[cue.start : cue.end] if cue else None,
            words,
        )


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[int, Candidate] = {}
    for candidate in sorted(candidates, key=lambda each: -each.confidence):
        best.setdefault(candidate.id, candidate)
    return list(best.values())


def _in_order(listed: list[tuple[int, Gene]]) -> list[Gene]:
    """An enumeration's genes as it lists them, each once."""
    if len(listed) < 2:
        return [gene for _, gene in listed]
    return list({gene.id: gene for _, gene in sorted(listed, key=lambda pair: pair[0])}.values())
