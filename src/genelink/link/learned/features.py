"""The rows that the three rankers score, computed by the same code in training and at run time.

The first chooses a sense's ortholog group, the second its species, and the third decides how far
the answer can be trusted.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isnan
from typing import NamedTuple

from genelink.link.learned.candidates import Lookup, NameFeatures
from genelink.link.learned.groups import Group, GroupFeatures
from genelink.link.learned.matches import NO_MATCH, MatchFeatures
from genelink.link.learned.reading import Reading
from genelink.link.learned.species import TaxonEvidence
from genelink.link.profiles import Profiles

Row = tuple[float, ...]
_LEAST_PRIOR = 0.012


class _OtherForm(NamedTuple):
    """How the other form of an abbreviation matches."""

    other_is_short: bool
    other_best_level: int
    other_level: int
    other_overlap: float
    other_coverage: float
    other_coverage_behind: float
    other_numbers_missing: bool
    other_official: bool
    other_uses: int
    other_level_behind: int
    other_overlap_behind: float
    other_is_family: bool
    other_terms_in_name: float


class _Context(NamedTuple):
    cosine: float
    cosine_behind: float
    name_in_text: float
    name_words_in_text: int
    band_in_text: bool
    other_names: int
    other_sure_names: int
    paralogs_named: int
    species_has_gene: float
    species_has_name: float
    species_has_symbol: float
    is_part: bool
    long_form_is_no_name: bool


class _Place(NamedTuple):
    prior: float
    prior_behind: float
    has_gene: bool
    attached: bool
    attached_other: bool
    attached_elsewhere: int
    prefixed: bool
    prefixed_other: bool
    in_sentence: float
    others_in_sentence: float
    cued_last: float
    level: int
    level_behind: int
    is_symbol: bool
    same_case: bool
    same_case_elsewhere: bool
    long_level: int
    labelled_share: float
    mined_share: float
    name_case: int
    name_level: int
    species_cued: int
    group_species: int


class _Verdict(NamedTuple):
    group_chance: float
    runner_up: float
    taxon_chance: float
    chance: float
    mentions: int
    mean_score: float
    best_score: float
    family_share: float
    least_family_share: float
    in_title: bool
    same_gene_elsewhere: float
    other_species_elsewhere: float
    senses: int


GROUP_FEATURES = (
    *MatchFeatures._fields,
    *NameFeatures._fields,
    *GroupFeatures._fields,
    *_OtherForm._fields,
    *_Context._fields,
)
TAXON_FEATURES = (*TaxonEvidence._fields, *_Place._fields)
VERDICT_FEATURES = (*_Verdict._fields, *GROUP_FEATURES)

_NO_OTHER_FORM = _OtherForm(False, -1, -1, -1, -1, -1, False, False, -1, -1, -1, False, -1)


def group_rows(reading: Reading, profiles: Profiles) -> Iterator[list[Row]]:
    """For each sense, a row for each of its groups."""
    lead_ids = [group.lead_id for sense in reading.senses for group in sense.groups]
    cosines = iter(profiles.cosines(profiles.context(reading.text), lead_ids).tolist())
    named: Counter[int] = Counter()
    surely_named: Counter[int] = Counter()
    stems: dict[str, set[int]] = defaultdict(set)
    for lookup in {sense.lookup.terms: sense.lookup for sense in reading.senses}.values():
        named.update(lookup.close_groups)
        if len(lookup.close_groups) == 1:
            surely_named.update(lookup.close_groups)
        for number in lookup.close_groups[:1]:
            stems[lookup.matches[number].group.stem].add(number)
    priors = [pair for pair in reading.taxon_priors.items() if pair[1] > _LEAST_PRIOR / 4]
    terms = reading.scan.terms

    for sense in reading.senses:
        own_cosines = [-1.0 if isnan(c := next(cosines)) else c for _ in sense.groups]
        best_cosine = max(own_cosines)
        close = sense.lookup.close_groups
        weights = [(sense.attached.taxon, 1.0)] if sense.attached else priors
        lead = sense.lead_lookup
        other = sense.long_lookup if lead is sense.lookup else sense.lookup
        long_matches = sense.long_lookup.matches if sense.long_lookup else {}
        rows: list[Row] = []
        for group, cosine in zip(sense.groups, own_cosines, strict=True):
            match = lead.matches.get(group.number)
            hits = (sense.lookup.matches.get(group.number) or long_matches[group.number]).hits
            news = [term for term in group.terms if term not in sense.lookup.terms]
            in_text = len(terms.intersection(news))
            is_close = group.number in close
            paralogs = stems.get(group.stem, ())
            has_gene = has_name = has_symbol = 0.0
            for taxon, weight in weights:
                has_gene += weight * (taxon in group.members)
                if taxon in hits:
                    has_name += weight
                    has_symbol += weight * hits[taxon].is_symbol
            context = _Context(
                cosine,
                best_cosine - cosine,
                in_text / (len(news) + 0.5),
                in_text,
                group.band in terms,
                named.get(group.number, 0) - is_close,
                surely_named.get(group.number, 0) - (is_close and len(close) == 1),
                len(paralogs) - (group.number in paralogs),
                has_gene,
                has_name,
                has_symbol,
                sense.is_part,
                sense.long_form is not None and not sense.long_form_is_name,
            )
            rows.append(
                (match.features if match else NO_MATCH)
                + lead.features
                + group.features
                + _other_form(other, other is sense.lookup, group)
                + context
            )
        yield rows


def _other_form(other: Lookup | None, is_short: bool, group: Group) -> _OtherForm:
    if other is None:
        return _NO_OTHER_FORM
    match = other.matches.get(group.number)
    features = match.features if match else NO_MATCH
    return _OtherForm(
        is_short,
        other.features.best_level,
        features.level,
        features.overlap,
        features.coverage,
        features.coverage_behind,
        features.numbers_missing,
        features.official_name or features.official_symbol,
        features.labelled_uses + features.mined_uses,
        features.level_behind,
        features.overlap_behind,
        other.features.is_family,
        len(other.terms.intersection(group.terms)) / (len(other.terms) + 0.5),
    )


def taxon_rows(reading: Reading) -> Iterator[dict[int, Row]]:
    """For each sense, a row for each taxon that its chosen group may be meant in."""
    priors = reading.taxon_priors
    top_prior = max(priors.values())
    cued = {cue.taxon for cue in reading.cues}
    likely = cued.union([taxon for taxon, prior in priors.items() if prior > _LEAST_PRIOR])
    attachments = Counter((s.group.number, s.attached.taxon) for s in reading.senses if s.attached)

    for sense in reading.senses:
        group, (match, long_match) = sense.group, sense.matches(sense.group)
        hits, long_hits = match.hits if match else {}, long_match.hits if long_match else {}
        features = match.features if match else NO_MATCH
        around = [reading.cues_around(reading.spans[index]) for index in sense.spans[:20]]
        attached = sense.attached.taxon if sense.attached else None
        prefixed = sense.lookup.prefix_taxon
        is_local = len(group.members) < 3
        taxa = likely.union(
            group.members if is_local else (), () if prefixed is None else [prefixed]
        )
        if taxa.intersection(priors).isdisjoint(group.members):
            taxa.update(group.members)
        in_sentence = [taxon for _, near in around for taxon in near]
        alone = [min(near) for _, near in around if len(near) == 1]
        uncued = sum([not near for _, near in around])
        cued_last = [last.taxon for last, _ in around if last]
        rows = {}
        for taxon in sorted(taxa.intersection(priors)):
            hit, long_hit = hits.get(taxon), long_hits.get(taxon)
            labelled, mined = match.uses.get(taxon, (0, 0)) if match else (0, 0)
            rows[taxon] = reading.taxon_evidence[taxon] + _Place(
                priors[taxon],
                top_prior - priors[taxon],
                taxon in group.members,
                attached == taxon,
                attached not in (None, taxon),
                attachments.get((group.number, taxon), 0) - (attached == taxon),
                prefixed == taxon,
                prefixed not in (None, taxon),
                in_sentence.count(taxon) / len(around),
                1 - (uncued + alone.count(taxon)) / len(around),
                cued_last.count(taxon) / len(around),
                hit.level if hit else 0,
                features.level - (hit.level if hit else 0),
                hit is not None and hit.is_symbol,
                hit is not None and hit.same_case,
                features.same_case and not (hit and hit.same_case),
                long_hit.level if long_hit else 0,
                labelled / (features.labelled_uses + 1),
                mined / (features.mined_uses + 1),
                sense.lookup.features.letter_case,
                features.level,
                len(cued),
                len(group.members),
            )
        yield rows


def verdict_rows(reading: Reading) -> Iterator[Row]:
    """A row for each sense's chosen gene."""
    chances = [s.group_chances[s.choice] * s.taxon_chances[s.taxon] for s in reading.senses]
    by_group: dict[int, float] = defaultdict(float)
    by_gene: dict[tuple[int, int], float] = defaultdict(float)
    for sense, chance in zip(reading.senses, chances, strict=True):
        by_group[sense.group.number] += chance
        by_gene[sense.group.number, sense.taxon] += chance
    for sense, chance in zip(reading.senses, chances, strict=True):
        spans = [reading.spans[index] for index in sense.spans]
        scores = [span.score for span in spans]
        family_shares = [span.family_share for span in spans]
        same_gene = by_gene[sense.group.number, sense.taxon]
        verdict = _Verdict(
            sense.group_chances[sense.choice],
            sorted([0.0, *sense.group_chances])[-2],
            sense.taxon_chances[sense.taxon],
            chance,
            len(spans),
            sum(scores) / len(spans),
            max(scores),
            sum(family_shares) / len(spans),
            min(family_shares),
            spans[0].start < reading.title_end,
            same_gene - chance,
            by_group[sense.group.number] - same_gene,
            min(len(reading.senses), 20),
        )
        yield verdict + sense.group_rows[sense.choice]
