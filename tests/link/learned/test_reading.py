import pytest


@pytest.fixture(scope="module")
def senses(loader, marked):
    reader = loader.pipeline().linker.reader

    def read(text):
        parsed, spans = marked(text)
        return reader.read([parsed], [spans])[0].senses

    return read


def test_spellings_of_a_name_share_a_sense_but_letter_cases_do_not(senses):
    found = senses("{IL-6}, {IL6} and {IL‑6}, unlike {Il6}.")
    assert [sense.spans for sense in found] == [[0, 1, 2], [3]]


@pytest.mark.parametrize(
    "text", ["Of {amphiregulin} ({AR}). {AR} rose.", "Of {AR} ({amphiregulin}). {AR} rose."]
)
def test_a_short_form_and_its_official_long_form_have_one_sense_and_one_gene(senses, text):
    [sense] = senses(text)
    assert (sense.name, sense.long_form, sense.spans) == ("AR", "amphiregulin", [0, 1, 2])
    assert [group.lead_id for group in sense.groups] == [374]


def test_a_name_that_the_text_gives_to_two_species_has_two_senses(senses):
    found = senses("We compared rat {Nos2} with mouse {Nos2}.")
    assert [(s.attached.taxon, s.spans) for s in found] == [(10116, [0]), (10090, [1])]


def test_a_species_at_one_use_holds_for_the_others(senses):
    [sense] = senses("We cloned {Nos2} from rats. Then {Nos2} was expressed.")
    assert (sense.attached.taxon, sense.spans) == (10116, [0, 1])


@pytest.mark.parametrize("text", ["With rabbit anti-{PTEN}.", "We fed rats and measured {PTEN}."])
def test_a_reagents_species_or_a_distant_one_is_not_attached(senses, text):
    [sense] = senses(text)
    assert sense.attached is None


def test_a_member_of_an_enumeration_shares_the_sense_of_its_own_name(senses):
    first, second = senses("Both {BRCA1/2} matter, {BRCA2} most.")
    assert (first.spans, second.spans, second.places) == ([0], [0, 1], [1, 0])
