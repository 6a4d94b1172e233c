import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.link.learned.variants import Rewrite, guesses, phrases, prefix_taxon, variants


@pytest.mark.parametrize(
    ("name", "spelling", "rewrite"),
    [
        ("human TP53 gene", "TP53", Rewrite.TRIMMED),
        ("phospho-STAT3", "STAT3", Rewrite.TRIMMED),
        ("Apoe(-/-)", "Apoe", Rewrite.PARENTHESIS),
        ("Pten fl/fl", "Pten", Rewrite.TRIMMED),
        ("interleukin (IL)-6", "IL-6", Rewrite.PARENTHESIS),
        ("hsa-miR-34a-5p", "mir34a", Rewrite.MICRO_RNA),
        ("let-7b", "mirlet7b", Rewrite.MICRO_RNA),
        ("interleukin 6 receptor", "il6r", Rewrite.COMPACTED),
        ("hTERT", "TERT", Rewrite.SPECIES_PREFIX),
        ("siPTEN", "PTEN", Rewrite.AFFIX),
        ("Cdc28p", "Cdc28", Rewrite.AFFIX),
        ("cyclins", "cyclin", Rewrite.PLURAL),
    ],
)
def test_each_rewrite_is_named(name, spelling, rewrite):
    assert variants(name)[spelling] == rewrite


@given(st.text(st.sampled_from("hpTR1s-/() α") | st.characters(), max_size=20))
def test_any_name_is_its_own_first_variant(name):
    assert next(iter(variants(name).items())) == (name, Rewrite.NONE)


@pytest.mark.parametrize(
    ("name", "taxon"), [("hTERT", 9606), ("AtMYB2", 3702), ("hedgehog", None), ("TERT", None)]
)
def test_a_prefix_may_name_a_species(name, taxon):
    assert prefix_taxon(name) == taxon


def test_only_bold_guesses_mend_typing_errors_and_none_swaps_digits():
    assert dict(guesses("Akt", boldly=False)) == {"Akt 1": Rewrite.FIRST_MEMBER}
    assert dict(guesses("CCDN1", boldly=False)) == {}
    assert dict(guesses("CCDN1", boldly=True))["ccnd1"] == Rewrite.TYPO
    assert "znf132" not in dict(guesses("ZNF123", boldly=True))


def test_phrases_include_the_symbol_within_a_description():
    assert {"STK11", "kinase STK11"} <= set(phrases("cytosolic kinase STK11"))
