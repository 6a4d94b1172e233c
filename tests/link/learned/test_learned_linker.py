"""The shipped rankers, on clear cases alone."""

import pytest


@pytest.fixture(scope="module")
def link(loader, marked):
    def ids(braced, **options):
        text, spans = marked(braced)
        [linked] = loader.pipeline(**options).linker.link([text], [spans])
        return [[gene.id for gene in genes] for genes in linked]

    return ids


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{MDM2} degrades {TP53}.", [[4193], [7157]]),
        ("Mice lacking {Pten} grew tumours.", [[19211]]),
        ("Exercise raised {Bdnf} in the brain of Wistar rats.", [[24225]]),
        ("Zebrafish embryos express {sox10}.", [[140616]]),
        ("In Saccharomyces cerevisiae, {Rad52} repairs breaks.", [[854976]]),
        ("Mouse {Brca1} is shorter than human {BRCA1}.", [[12189], [672]]),
        ("Patients had mutations of {BRCA2/1}.", [[675, 672]]),
        ("Human skin makes {amphiregulin} ({AR}), and {AR} acts locally.", [[374]] * 3),
        ("Patients had {qqxzv}.", [[]]),
        ("Nothing is named.", []),
    ],
)
def test_clear_names_get_their_genes(link, text, expected):
    assert link(text) == expected


def test_given_species_decide_where_the_text_is_silent(link):
    assert link("{BRCA1} repairs breaks.", species="mouse") == [[12189]]
    assert link("{Brca1} repairs breaks.", species="human") == [[672]]


def test_no_gene_comes_from_an_excluded_species(link):
    assert link("Mice lacking {Pten} grew tumours.", species="human") in ([[]], [[5728]])


def test_a_threshold_only_removes_the_links_below_it(loader, marked):
    text, spans = marked("In cells, {TP53}, {AR}, {CAT}, {p38} and {Erk} rose.")

    def genes(threshold):
        [linked] = loader.pipeline(threshold=threshold).linker.link([text], [spans])
        return [gene for own in linked for gene in own]

    everything = genes(0)
    assert len({gene.confidence for gene in everything}) > 2
    for cut in (1, *(gene.confidence for gene in everything)):
        assert genes(cut) == [gene for gene in everything if gene.confidence >= cut]


def test_ranked_candidates_are_distinct_and_share_one_chance(loader):
    candidates = loader.pipeline().linker.rank("AR", "")
    confidences = [candidate.confidence for candidate in candidates]
    assert len({candidate.id for candidate in candidates}) == len(candidates) > 1
    assert confidences == sorted(confidences, reverse=True)
    assert sum(confidences) <= 1.01


def test_ranking_keeps_to_the_given_species(loader):
    candidates = loader.pipeline(species="rat").linker.rank("TP53", "")
    assert {candidate.taxon for candidate in candidates} == {10116}


@pytest.mark.parametrize("name", ["", " \n", "qqxzv"])
def test_what_is_no_name_has_no_ranking(loader, name):
    assert loader.pipeline().linker.rank(name, "mouse") == []


def test_the_evidence_names_the_long_form_and_the_species(loader, marked):
    text, spans = marked("We studied mouse {amphiregulin} ({AR}).")
    _, (best, *_) = loader.pipeline().linker.explain(text, spans)
    assert (best.id, best.symbol, best.taxon) == (11839, "Areg", 10090)
    assert (best.evidence.long_form, best.evidence.species_cue) == ("amphiregulin", "mouse")


def test_a_gene_without_a_full_name_shows_its_symbol_as_the_matched_name(loader, marked):
    [found] = loader.pipeline().linker.explain(
        *marked("An Arabidopsis {class A1 heat shock factor}")
    )
    nameless = [candidate for candidate in found if not candidate.name]
    assert nameless
    assert all(candidate.evidence.matched_name for candidate in nameless)
