import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from genelink.document import Span
from genelink.errors import UsageError
from genelink.link.cosine import Departure, Filter, TableLexicon
from genelink.link.cosine.lists import NameList
from genelink.text.parsed import ParsedText

STEROLS = "{ORP-1} is an oxysterol binding protein that senses cholesterol. "
RETINA = "{ORP-1} is lost from photoreceptor cilia in retinitis pigmentosa. "


def test_the_context_chooses_among_homonyms(make_linker, symbols):
    assert symbols(make_linker(), STEROLS) == ["OSBPL1A"]
    assert symbols(make_linker(), RETINA) == ["RP1"]


def test_a_long_text_is_judged_passage_by_passage(make_linker, symbols):
    text = STEROLS + "Nothing else happens. " * 300 + RETINA
    assert symbols(make_linker(), text) == ["OSBPL1A", "RP1"]


def test_the_prior_leans_to_the_gene_with_more_papers(make_linker):
    plain, leaning = (
        {c.symbol: c.confidence for c in make_linker(departures=chosen).rank("ORP-1", "")}
        for chosen in (frozenset(), frozenset({Departure.PRIOR}))
    )
    assert leaning["RP1"] > plain["RP1"]


@pytest.mark.parametrize(
    ("made_with", "switch", "rejected_by"),
    [
        ({"margins": {"PC3": -0.9}}, {"min_margin": None}, Filter.CONFIDENCE),
        ({"families": ["pc-3"]}, {"lists": False}, Filter.LISTS),
        ({"min_cosine": 0.5}, {"min_cosine": None}, Filter.COSINE),
    ],
)
def test_each_filter_rejects_an_unambiguous_match_unless_it_is_off(
    make_linker, marked, symbols, made_with, switch, rejected_by
):
    text = "{PC3} cells grew in soft agar."
    [[decision]] = make_linker(**made_with).decide(*marked(text))
    assert decision.rejected_by == rejected_by
    assert symbols(make_linker(**made_with), text) == []
    assert symbols(make_linker(**made_with | switch), text) == ["PCSK1"]


def test_the_list_also_rejects_an_approximate_match_to_a_listed_name(make_linker, symbols):
    assert symbols(make_linker(), "{Lef family}") == ["LEF1"]
    assert symbols(make_linker(families=["Lef"]), "{Lef family}") == []


def test_the_prior_spares_species_whose_papers_are_not_counted(make_linker, table, marked):
    def similarity(*departures):
        linker = make_linker(lexicon=TableLexicon(table, {7227}), departures=frozenset(departures))
        return linker.decide(*marked("{wg} is wingless"))[0][0].options[0].similarity

    assert similarity(Departure.PRIOR) == similarity() > 0


def test_a_list_holds_plurals_and_other_spellings():
    names = NameList(["Caspases", "MCF-7", "HDAC", "KRAS", "", "Fas"])
    assert all(name in names for name in ("caspase", "mcf7", "HDACs", "Kras", "FAS"))
    assert not any(name in names for name in ("caspase 3", "KRA", "FA", "-"))
    with pytest.raises(UsageError, match="list of names"):
        NameList("MCF-7")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mouse {PRNP} was cloned.", []),
        ("We cloned murine\n{PRNP}, and then human {PRNP}.", ["PRNP"]),
        ("We cloned human and mouse {PRNP}.", ["PRNP"]),
        ("We cloned human/mouse {PRNP}.", ["PRNP"]),
        ("As in the mouse, {PRNP} is expressed.", ["PRNP"]),
        ("We saw a brat {PRNP}.", ["PRNP"]),
    ],
)
def test_a_species_just_before_the_span_rules_out_others(make_linker, symbols, text, expected):
    assert symbols(make_linker(departures=frozenset({Departure.SPECIES})), text) == expected


def test_a_recognizers_family_is_not_linked(make_linker):
    assert make_linker().link([ParsedText("PRNP")], [[Span(0, 4, "FamilyName")]]) == [[[]]]


def test_other_species_pass_the_cosine_filter_without_a_stored_profile(make_linker, table, symbols):
    linker = make_linker(lexicon=TableLexicon(table, {10090, 7227}), min_cosine=0.1)
    assert symbols(linker, "{PRNP} and scrapie") == ["Prnp"]
    assert symbols(linker, "The {Sinc} allele") == ["Prnp"]
    assert symbols(linker, "Flies lack {wg}, or wingless.") == ["wg"]
    assert symbols(make_linker(), "Flies lack {wg}, or wingless.") == []


def test_rank_gives_evidence_and_ignores_the_filters(make_linker):
    linker = make_linker(margins={"ORP1": -2.0}, families=["ORP1"], min_cosine=0.9)
    first, second = linker.rank(" ORP1\n", "oxysterol and cholesterol")
    assert (first.id, first.taxon, second.id) == (114876, 9606, 6101)
    assert first.name == "oxysterol binding protein like 1A"
    assert 1 > first.confidence > second.confidence > 0
    assert (first.evidence.matched_name, first.evidence.match) == ("ORP-1", "exact")
    assert set(first.evidence.context_words) == {"orp1", "oxysterol", "cholesterol"}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(st.sampled_from(["Smad1", "/", "3", " ", "(", ")", "PRNP"]) | st.text(max_size=3)))
def test_any_span_gets_distinct_genes_with_a_confidence_from_0_to_1(make_linker, pieces):
    linker, text = make_linker(departures=frozenset(Departure)), "".join(pieces)
    [[genes]] = linker.link([ParsedText(text)], [[Span(0, len(text))]])
    assert len({gene.id for gene in genes}) == len(genes)
    assert all(0 <= found.confidence <= 1 for found in [*genes, *linker.rank(text, text)])
