import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink.errors import InputError
from genelink.link.profiles import Profiles, profile_terms
from genelink.train.profiles import ProfileSource, counts, train_profiles
from genelink.train.profiles.mentions import unambiguous_gene

WORD_OF_SOURCE = {
    ProfileSource.DESCRIPTION: (114876, "oxysterol"),
    ProfileSource.GO: (4063, "adhesion"),
    ProfileSource.ABSTRACTS: (114876, "cholesterol"),
    ProfileSource.SUMMARY: (10953, "cochaperone"),
    ProfileSource.MENTIONS: (5621, "scrapie"),
}


def holds(profiles, gene, word):
    return profiles.shared_words(profiles.context(word), gene, 1) == (word,)


def test_terms_are_content_words_in_one_spelling():
    assert profile_terms("The IL-6-induced kinases of TNF-α was 12, as is WAS.") == [
        *("il6", "induced", "kinase", "tnfalpha", "was")
    ]


def test_cosine_equals_a_value_worked_out_by_hand(data, table, sources, tmp_path):
    train_profiles(data, table, sources, tmp_path, use=[ProfileSource.DESCRIPTION])
    profiles = Profiles(tmp_path)
    # Six texts are read. PRNP and scrapie are in one of them, prion and protein in none.
    once, never = math.log(8 / 2), math.log(8 / 1)
    profile = {"prnp": once, "prion": never, "protein": never}
    text = {"prion": (1 + math.log(2)) * never, "prnp": once, "scrapie": never}
    product = sum(weight * profile.get(term, 0) for term, weight in text.items())
    expected = product / math.hypot(*profile.values()) / math.hypot(*text.values())
    # Scrapie is in no profile and too rare for the vocabulary, so it counts as the rarest word.
    context = profiles.context("Prions, the prion of PRNP and scrapie")
    assert profiles.cosines(context, [5621])[0] == pytest.approx(expected, abs=0.005)
    assert profiles.shared_words(context, 5621, 5) == ("prion", "prnp")


def test_a_gene_without_a_profile_has_a_given_value_in_its_place(profiles):
    cosines = profiles.cosines(profiles.context("prion"), [34009, 5621, -1, 6101], missing=-1)
    assert cosines[::2] == [-1, -1]
    assert cosines[1] > cosines[3] == 0
    assert profiles.shared_words(profiles.context("wingless"), 34009, 3) == ()


@given(st.text() | st.lists(st.sampled_from(["prion", "PRNP", "cilia", "of"])).map(" ".join))
def test_any_text_has_cosines_from_0_to_1(profiles, text):
    context = profiles.context(text)
    assert all(0 <= cosine <= 1.001 for cosine in profiles.cosines(context, [5621, 6101]))
    assert context.cosine(context) == pytest.approx(1 if profile_terms(text) else 0, abs=1e-4)


@pytest.mark.parametrize("left_out", ProfileSource)
def test_each_source_can_be_left_out(data, table, sources, tmp_path, left_out):
    train_profiles(data, table, sources, tmp_path, use=set(ProfileSource) - {left_out})
    for source, (gene, word) in WORD_OF_SOURCE.items():
        assert holds(Profiles(tmp_path), gene, word) == (source != left_out)


def test_scored_and_labelled_abstracts_are_left_out_by_pmid_and_by_title(profiles):
    assert holds(profiles, 6101, "photoreceptor")
    assert profiles.shared_words(profiles.context("walruses narwhals belugas"), 6101, 3) == ()


def test_another_species_has_a_profile_only_without_a_human_ortholog(profiles, table):
    assert holds(profiles, 16333, "pancrea")
    assert 19122 not in profiles
    assert profiles.owner(table, table.row(19122)) == 5621
    assert profiles.owner(table, table.row(34009)) == 34009


@pytest.mark.parametrize(
    ("word", "gene"),
    [("PRNP", 5621), ("Smad-3", 4088), ("COPD", None), ("ORP1", None), ("PC3", None)],
)
def test_only_distinctive_names_bring_contexts(table, word, gene):
    assert unambiguous_gene(table, word) == (gene and table.row(gene))


def test_further_texts_add_linked_abstracts_whatever_the_batch_size(
    data, table, sources, tmp_path, monkeypatch
):
    more = tmp_path / "more.pubtator"
    more.write_text("900|t|Kuru\n900|a|It is fatal.\n\n3|t|Scored\n3|a|Of walruses.\n")
    train_profiles(data, table, sources, tmp_path / "whole", texts=[more])
    monkeypatch.setattr(counts, "_BATCH_CHARACTERS", 80)
    train_profiles(data, table, sources, tmp_path / "batched", texts=[more])
    assert holds(Profiles(tmp_path / "whole"), 5621, "kuru")
    assert not holds(Profiles(tmp_path / "whole"), 6101, "walruse")
    whole, batched = ((tmp_path / n / "manifest.json").read_text() for n in ("whole", "batched"))
    assert whole == batched


def test_missing_gene2pubmed_is_named(data, table, tmp_path):
    (tmp_path / "small.gene_info").touch()
    with pytest.raises(InputError, match="no gene2pubmed"):
        train_profiles(data, table, tmp_path, tmp_path / "out")
