"""The species that a gene table holds by default."""

from __future__ import annotations

from typing import NamedTuple


class Species(NamedTuple):
    scientific_name: str
    aliases: tuple[str, ...]  # what users type for `--species`; the first is shown to them
    vertebrate: bool


HUMAN = 9606
ZEBRAFISH = 7955
MAIN_TAXA = frozenset({HUMAN, 10090, 10116})
MODEL_SPECIES = {
    HUMAN: Species("Homo sapiens", ("human", "humans"), True),
    10090: Species("Mus musculus", ("mouse", "mice"), True),
    10116: Species("Rattus norvegicus", ("rat", "rats"), True),
    ZEBRAFISH: Species("Danio rerio", ("zebrafish",), True),
    7227: Species("Drosophila melanogaster", ("fly", "flies", "fruit fly"), False),
    6239: Species("Caenorhabditis elegans", ("worm", "worms"), False),
    4932: Species("Saccharomyces cerevisiae", ("yeast", "budding yeast"), False),
    4896: Species("Schizosaccharomyces pombe", ("fission yeast", "pombe"), False),
    3702: Species("Arabidopsis thaliana", ("Arabidopsis", "thale cress"), False),
    562: Species("Escherichia coli", ("E. coli",), False),
    9031: Species("Gallus gallus", ("chicken",), True),
    9823: Species("Sus scrofa", ("pig",), True),
    9913: Species("Bos taurus", ("cow", "cattle"), True),
}
# Everyday words that the taxonomy gives to a whole group, and biologists to its model species.
NICKNAMES = {"frog": 8364, "xenopus": 8364}
# NCBI files these microbes' genes under their reference strains: S288C, 972h-, K-12 and MG1655.
STRAINS = {559292: 4932, 284812: 4896, 83333: 562, 511145: 562}


def species_of(taxon: int) -> int:
    """The species of a reference strain; any other taxon stands for itself."""
    return STRAINS.get(taxon, taxon)


def with_strains(taxa: set[int]) -> set[int]:
    """The taxa under which NCBI files these species' genes."""
    return taxa | {strain for strain, species in STRAINS.items() if species in taxa}


def abbreviate(binomial: str) -> str:
    genus, _, epithet = binomial.partition(" ")
    return f"{genus[0]}. {epithet}"
