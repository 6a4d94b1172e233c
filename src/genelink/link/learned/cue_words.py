"""Words that point to a species and that the taxonomy doesn't list as its names."""

from __future__ import annotations

from genelink.kb.species import HUMAN

MOUSE, RAT = 10090, 10116


def _by_word(words: dict[int, str]) -> dict[str, int]:
    return {word: taxon for taxon, listed in words.items() for word in listed.split()}


SPECIES_WORDS = _by_word(
    {
        HUMAN: "human humans",
        MOUSE: "mouse mice murine",
        RAT: "rat rats",
        7955: "zebrafish",
        7227: "drosophila fly flies",
        6239: "worm worms nematode caenorhabditis",
        4932: "yeast yeasts saccharomyces",
        4896: "schizosaccharomyces pombe",
        3702: "arabidopsis",
        9031: "chicken chickens chick chicks broiler broilers hen hens",
        9823: "pig pigs piglet piglets porcine swine sows",
        9913: "cow cows cattle bovine calves heifers",
        9940: "sheep ovine ewes lambs",
        9925: "goat goats caprine",
        9615: "dog dogs canine",
        9685: "cats feline",
        9796: "horse horses equine",
        9986: "rabbit rabbits",
        9544: "monkey monkeys macaque macaques",
        10036: "hamster hamsters",
        8364: "xenopus frog frogs",
    }
)
STRAIN_KEYS = _by_word(
    {
        MOUSE: "c57bl c57bl6 c57bl6j c57bl6n c57 balb balbc dba2 fvb c3h mef mefs",
        RAT: "wistar sprague dawley spraguedawley zucker f344 wky shr",
    }
)
PERSON_WORDS = frozenset(
    "patient patients people persons women woman men man children child boy boys girl girls "
    "infant infants participants volunteers proband probands subjects individuals".split()
)
REAGENT_WORDS = frozenset(
    "serum anti antibody antibodies antiserum antisera monoclonal polyclonal igg two twohybrid "
    "2hybrid one artificial reticulocyte oocyte oocytes expression".split()
)
"""After a species, these make it the source of a tool, as in `yeast two-hybrid`."""

HOST_WORDS = frozenset(
    "nude athymic scid nodscid nsg nunu immunodeficient immunocompromised xenograft xenografts "
    "xenografted bearing tumorbearing orthotopic".split()
)
"""Beside a species, these make it the host of another's cells."""
MUTANT_WORDS = frozenset(
    "knockout ko cko knockin null deficient mutant mutants transgenic lacking homozygous "
    "heterozygous embryo embryos wildtype".split()
)
"""Beside a species, these make its own genes the subject."""

PREFIX_TAXA = _by_word(
    {
        HUMAN: "rh hu Hs h",
        MOUSE: "rm mu Mm m",
        RAT: "Rn r",
        7955: "zf Dr z",
        7227: "Dm d",
        6239: "Ce",
        4932: "Sc y",
        4896: "Sp",
        3702: "At",
        562: "Ec",
        9031: "ch",
        9913: "b",
        8364: "Xl x",
        4530: "Os",
        4577: "Zm",
        4081: "Sl",
        3847: "Gm",
        4565: "Ta",
        4097: "Nt",
        5833: "Pf",
        5691: "Tb",
    }
)
