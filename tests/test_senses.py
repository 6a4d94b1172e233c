"""How the shipped pipeline follows what a text itself says of a name. Cases are model-written."""

import pytest

import genelink

FILLER = "\n\nSections were stained, photographed and scored by two observers.\n\n" * 70


@pytest.fixture(scope="module")
def nlp():
    return genelink.load()


def ids_at(nlp, text, name):
    """The genes at the last use of a name."""
    start = text.rindex(name)
    mentions = [m for m in nlp.annotate(text).mentions if m.start <= start < m.end]
    return {gene.id for mention in mentions for gene in mention.genes}


@pytest.mark.parametrize(
    ("text", "name", "ids"),
    [
        ("Patients had more aldose reductase (AR), and AR was inhibited.", "AR", {231}),
        ("Human cells made amphiregulin(AR), and AR was blocked.", "AR", {374}),
        (
            "Patients made amphiregulin (AR). We then stained the androgen receptor (AR).",
            "AR",
            {367},
        ),
        (f"Patients had allergic rhinitis (AR).{FILLER}Expression of AR doubled.", "AR", set()),
        ("We studied Wistar rats. Expression of BDNF doubled with age.", "BDNF", {24225}),
        ("Guinea pigs were given an inhibitor of TNF.", "TNF", set()),
        ("In guinea-pig lung, TNF rose.", "TNF", set()),
        ("We cloned X. tropicalis sox2 and measured its mRNA.", "sox2", set()),
        ("In Mus\r\nmusculus, BDNF rose.", "BDNF", {12064}),
        ("In C.elegans, DAF-16 enters the nucleus.", "DAF-16", {172981}),
        ("C2C12 myoblasts expressed MyoD.", "MyoD", {17927}),
        ("Patients were given an inhibitor of CDK4/6.", "CDK4/6", {1019, 1021}),
        ("We sequenced the human receptor for erythropoietin.", "erythropoietin", {2057}),
        ("We compared human and mouse PTEN.", "PTEN", {5728, 19211}),
        ("Patients often lack TP53. We cloned the zebrafish tp53 gene.", "tp53", {30590}),
        ("hTERT was introduced into mouse fibroblasts.", "hTERT", {7015}),
    ],
)
def test_a_name_means_what_the_text_says(nlp, text, name, ids):
    assert ids_at(nlp, text, name) == ids


def test_a_name_given_to_an_excluded_species_is_not_moved_to_another():
    text = "Mouse Trp53 was measured, as was human PTEN."
    human = genelink.load(species="human")
    assert (ids_at(human, text, "Trp53"), ids_at(human, text, "PTEN")) == (set(), {5728})


def test_link_answers_in_the_given_species_whatever_the_context():
    (best, *_) = genelink.load(species="mouse").link("TP53", "human")
    assert (best.id, best.confidence > 0.5) == (22059, True)


def test_a_name_without_letters_has_no_candidates(nlp):
    assert nlp.link("[/]") == []
