from collections import Counter

import pytest

from genelink.link.learned.candidates import MAX_NAME_LENGTH, NAME_FIELDS, CandidateFinder
from genelink.link.learned.matches import MAX_GROUPS, Level
from genelink.link.learned.rows import as_matrix
from genelink.link.learned.usage import NO_GENE, Usage
from genelink.text.keys import name_key


@pytest.fixture(scope="module")
def look_up(loader):
    labelled = Counter({("zorblat", 7157): 3, ("zorblat", NO_GENE): 1, ("zorblat", 4 * 10**9): 1})
    return CandidateFinder(loader.table, Usage.count(labelled, Counter())).look_up


def levels(lookup):
    return {match.group.lead_id: match.best.level for match in lookup.matches.values()}


@pytest.mark.parametrize(
    ("name", "gene_id", "level"),
    [
        ("TP53", 7157, Level.KEY),
        ("TNF‑α", 7124, Level.KEY),
        ("epidermal growth\r\nfactor receptor", 1956, Level.KEY),
        ("mutant BRCA1 protein", 672, Level.VARIANT),
        ("type 2 receptor for angiotensin II", 186, Level.WORD_BAG),
        ("CCDN1", 595, Level.LOOSE_VARIANT),
        ("Zorblat", 7157, Level.LEARNED),
        ("cytosolic sensor STK11", 6794, Level.PHRASE_WITHIN),
    ],
)
def test_a_name_matches_its_gene_at_the_level_that_fits(look_up, name, gene_id, level):
    assert levels(look_up(name))[gene_id] == level


def test_an_ambiguous_name_keeps_its_rivals_up_to_a_limit(look_up):
    assert {367, 374} <= levels(look_up("AR")).keys()
    assert len(look_up("protein kinase").matches) <= MAX_GROUPS


@pytest.mark.parametrize("name", ["", " ", "?!", "\ud800", "TP53 " * MAX_NAME_LENGTH])
def test_what_is_no_name_has_no_candidates(look_up, name):
    assert look_up(name).matches == {}


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Smad1/3/5", ["smad1", "smad3", "smad5"]),
        ("CDK1/2", ["cdk1", "cdk2"]),
        ("CDK12", []),
        ("AKT serine/threonine kinase 1", []),
    ],
)
def test_a_name_is_split_only_if_it_is_no_genes_as_a_whole(look_up, name, parts):
    assert list(map(name_key, look_up(name).parts)) == parts


def test_a_symbols_own_first_letter_is_no_species_prefix(look_up):
    assert look_up("mTOR").prefix_taxon is None
    assert look_up("mBRCA1").prefix_taxon == 10090


def test_uses_for_a_family_are_counted_apart(look_up):
    features = dict(zip(NAME_FIELDS, *as_matrix([look_up("zorblat").packed]), strict=True))
    assert features["labelled_total"] == 4
    assert 0 < features["labelled_family_share"] < 0.5
