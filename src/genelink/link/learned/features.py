"""The rows that the three rankers score, computed by the same code in training and at run time.

The first chooses a sense's ortholog group, the second its species, and the third decides how far
the answer can be trusted. Each list of fields names the values that are packed with its layout.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

import numpy as np

from genelink.link.learned.candidates import NAME_FIELDS, Lookup
from genelink.link.learned.groups import GROUP_FIELDS, Group
from genelink.link.learned.matches import NO_MATCH, NO_MATCH_ROW, NO_USES, MatchFeatures
from genelink.link.learned.reading import Reading
from genelink.link.learned.rows import Row, layout
from genelink.link.learned.species import EVIDENCE_FIELDS

_LEAST_PRIOR = 0.012
_MOST_SPANS, _MOST_SENSES = 20, 20

# How the other form of an abbreviation matches.
_OTHER_FIELDS = """other_is_short other_best_level other_level other_overlap other_coverage
    other_coverage_behind other_numbers_missing other_official other_uses other_level_behind
    other_overlap_behind other_is_family other_terms_in_name""".split()
_CONTEXT_FIELDS = """cosine cosine_behind name_in_text name_words_in_text band_in_text other_names
    other_sure_names paralogs_named species_has_gene species_has_name species_has_symbol is_part
    long_form_is_no_name""".split()
_PLACE_FIELDS = """prior prior_behind has_gene attached attached_other attached_elsewhere prefixed
    prefixed_other in_sentence others_in_sentence cued_last level level_behind is_symbol same_case
    same_case_elsewhere long_level labelled_share mined_share name_case name_level species_cued
    group_species""".split()
_VERDICT_FIELDS = """group_chance runner_up taxon_chance chance mentions mean_score best_score
    family_share least_family_share in_title same_gene_elsewhere other_species_elsewhere
    senses""".split()
_OTHER, _CONTEXT, _PLACE, _VERDICT, _EVIDENCE = map(
    layout, (_OTHER_FIELDS, _CONTEXT_FIELDS, _PLACE_FIELDS, _VERDICT_FIELDS, EVIDENCE_FIELDS)
)

GROUP_FEATURES = (
    *MatchFeatures._fields,
    *NAME_FIELDS,
    *GROUP_FIELDS,
    *_OTHER_FIELDS,
    *_CONTEXT_FIELDS,
)
TAXON_FEATURES = (*EVIDENCE_FIELDS, *_PLACE_FIELDS)
VERDICT_FEATURES = (*_VERDICT_FIELDS, *GROUP_FEATURES)

_NO_OTHER_FORM = _OTHER.pack(False, -1, -1, -1, -1, -1, False, False, -1, -1, -1, False, -1)


def group_rows(reading: Reading, cosines: Sequence[float]) -> Iterator[list[Row]]:
    """For each sense, a row for each of its groups. `cosines` has one for each of those rows."""
    named: dict[int, int] = {}
    surely_named: dict[int, int] = {}
    stems: dict[str, set[int]] = {}
    for lookup in {sense.lookup.terms: sense.lookup for sense in reading.senses}.values():
        if close := lookup.close_groups:
            for number in close:
                named[number] = named.get(number, 0) + 1
            if len(close) == 1:
                surely_named[close[0]] = surely_named.get(close[0], 0) + 1
            stems.setdefault(lookup.matches[close[0]].group.stem, set()).add(close[0])
    priors = [pair for pair in reading.taxon_priors.items() if pair[1] > _LEAST_PRIOR / 4]
    terms, done = reading.scan.terms, 0

    for sense in reading.senses:
        own_cosines = cosines[done : (done := done + len(sense.groups))]
        best_cosine = max(own_cosines)
        lookup, lead = sense.lookup, sense.lead_lookup
        close, own_terms = lookup.close_groups, lookup.terms
        weights = [(sense.attached.taxon, 1.0)] if sense.attached else priors
        other = sense.long_lookup if lead is lookup else lookup
        long_matches = sense.long_lookup.matches if sense.long_lookup else {}
        is_no_name = sense.long_form is not None and not sense.long_form_is_name
        rows = []
        for group, cosine in zip(sense.groups, own_cosines, strict=True):
            number, match = group.number, lead.matches.get(group.number)
            listed = lookup.matches.get(number) or long_matches[number]
            news = in_text = 0
            for term in group.terms:
                if term not in own_terms:
                    news, in_text = news + 1, in_text + (term in terms)
            has_gene = has_name = has_symbol = 0.0
            for taxon, weight in weights:
                if taxon in group.taxa:
                    has_gene += weight
                    if taxon in listed.taxa:
                        has_name += weight
                        if taxon in listed.symbol_taxa:
                            has_symbol += weight
            is_close, paralogs = number in close, stems.get(group.stem, ())
            context = _CONTEXT.pack(
                cosine,
                best_cosine - cosine,
                in_text / (news + 0.5),
                in_text,
                group.band in terms,
                named.get(number, 0) - is_close,
                surely_named.get(number, 0) - (is_close and len(close) == 1),
                len(paralogs) - (number in paralogs),
                has_gene,
                has_name,
                has_symbol,
                sense.is_part,
                is_no_name,
            )
            other_form = _other_form(other, other is lookup, group) if other else _NO_OTHER_FORM
            own = match.packed if match else NO_MATCH_ROW
            rows.append(b"".join((own, lead.packed, group.packed, other_form, context)))
        yield rows


def _other_form(other: Lookup, is_short: bool, group: Group) -> Row:
    match = other.matches.get(group.number)
    features = match.features if match else NO_MATCH
    return _OTHER.pack(
        is_short,
        other.level,
        features.level,
        features.overlap,
        features.coverage,
        features.coverage_behind,
        features.numbers_missing,
        features.official_name or features.official_symbol,
        features.labelled_uses + features.mined_uses,
        features.level_behind,
        features.overlap_behind,
        other.is_family,
        len(set(other.terms).intersection(group.terms)) / (len(other.terms) + 0.5),
    )


def taxon_rows(reading: Reading) -> Iterator[dict[int, Row]]:
    """For each sense, a row for each taxon that its chosen group may be meant in."""
    priors = reading.taxon_priors
    top_prior, cued = max(priors.values()), reading.first_cues
    likely = sorted([t for t, prior in priors.items() if prior > _LEAST_PRIOR or t in cued])
    attachments = [(s.group.number, s.attached.taxon) for s in reading.senses if s.attached]
    attached_so = Counter(attachments) if attachments else {}
    evidence, size = reading.evidence.astype(np.float32).tobytes(), _EVIDENCE.size

    for sense in reading.senses:
        group, lookup = sense.group, sense.lookup
        match, long_match = sense.matches(group)
        features, uses = (match.features, match.uses) if match else (NO_MATCH, NO_USES)
        attached = sense.attached.taxon if sense.attached else None
        prefixed = lookup.prefix_taxon
        spans = sense.spans[:_MOST_SPANS]
        cued_last = [reading.taxon_before[index] for index in spans]
        in_sentence: list[int] = []
        alone: list[int] = []
        cued_spans = 0
        for index in spans:
            if near := reading.taxa_in_sentence[index]:
                cued_spans += 1
                in_sentence += near
                alone += near if len(near) == 1 else ()
        rows = {}
        for taxon in _possible_taxa(likely, group, prefixed, priors):
            hit, long_hit = match and match.hit(taxon), long_match and long_match.hit(taxon)
            level, same_case = (hit.level, hit.same_case) if hit else (0, False)
            labelled, mined = uses.get(taxon, (0, 0))
            start = reading.evidence_rows[taxon] * size
            rows[taxon] = evidence[start : start + size] + _PLACE.pack(
                priors[taxon],
                top_prior - priors[taxon],
                taxon in group.taxa,
                attached == taxon,
                attached is not None and attached != taxon,
                attached_so.get((group.number, taxon), 0) - (attached == taxon),
                prefixed == taxon,
                prefixed is not None and prefixed != taxon,
                in_sentence.count(taxon) / len(spans),
                1 - (len(spans) - cued_spans + alone.count(taxon)) / len(spans),
                cued_last.count(taxon) / len(spans),
                level,
                features.level - level,
                hit.is_symbol if hit else False,
                same_case,
                features.same_case and not same_case,
                long_hit.level if long_hit else 0,
                labelled / (features.labelled_uses + 1),
                mined / (features.mined_uses + 1),
                lookup.letter_case,
                features.level,
                len(cued),
                len(group.taxa),
            )
        yield rows


def _possible_taxa(
    likely: list[int], group: Group, prefixed: int | None, allowed: Container[int]
) -> list[int]:
    """The document's taxa and a prefix's; also the group's own, if few or not among those."""
    taxa = {*likely, prefixed} if prefixed is not None and prefixed in allowed else {*likely}
    if len(group.taxa) < 3 or taxa.isdisjoint(group.taxa):
        taxa.update([taxon for taxon in group.taxa if taxon in allowed])
    return sorted(taxa)


def verdict_rows(reading: Reading) -> Iterator[Row]:
    """A row for each sense's chosen gene."""
    chances = [s.group_chances[s.choice] * s.taxon_chances[s.taxon] for s in reading.senses]
    by_group: dict[int, float] = defaultdict(float)
    by_gene: dict[tuple[int, int], float] = defaultdict(float)
    for sense, chance in zip(reading.senses, chances, strict=True):
        by_group[sense.group.number] += chance
        by_gene[sense.group.number, sense.taxon] += chance
    for sense, chance in zip(reading.senses, chances, strict=True):
        starts, _, _, scores, _, family_shares = zip(
            *map(reading.spans.__getitem__, sense.spans), strict=True
        )
        same_gene = by_gene[sense.group.number, sense.taxon]
        verdict = _VERDICT.pack(
            sense.group_chances[sense.choice],
            sorted([0.0, *sense.group_chances])[-2],
            sense.taxon_chances[sense.taxon],
            chance,
            len(scores),
            sum(scores) / len(scores),
            max(scores),
            sum(family_shares) / len(scores),
            min(family_shares),
            starts[0] < reading.title_end,
            same_gene - chance,
            by_group[sense.group.number] - same_gene,
            min(len(reading.senses), _MOST_SENSES),
        )
        yield verdict + sense.group_rows[sense.choice]
