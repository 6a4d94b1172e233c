"""Other spellings under which the gene table may list a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum

from genelink.link.learned.cue_words import PREFIX_TAXA, SPECIES_WORDS
from genelink.text.keys import DASHES, name_key, name_terms


class Rewrite(IntEnum):
    """What was done to a name to make it match."""

    NONE = 0
    TRIMMED = 1
    PARENTHESIS = 2
    MICRO_RNA = 3
    COMPACTED = 4
    SPECIES_PREFIX = 5
    AFFIX = 6
    PLURAL = 7
    FIRST_MEMBER = 8
    STEM = 9
    TYPO = 10


_MODIFIERS = "|".join(
    [
        *SPECIES_WORDS,
        *"anti phospho p pro prepro pre apo total mutant wild.type recombinant soluble the".split(),
        *"serum plasma mammalian transcription.factor protein gene oncogene c v".split(),
    ]
)
_HEADS = (
    "genes? proteins? mrnas? cdnas? transcripts? promoters? locus alleles? mutants? products? "
    "molecules? enzymes? antigens? peptides? isoforms? subunits? precursor oncogenes? "
    "proto.oncogenes? transcription.factors? gtpases? kinases? homolog(?:ue)?s? orthologs? "
    "fusion enhancer wt ko"
).replace(" ", "|")
_LEADING = re.compile(rf"(?:{_MODIFIERS})[{DASHES}\s]+(?=\w)", re.IGNORECASE)
_GENOTYPE = rf"\(?(?:[{DASHES}+]|fl|flox|f)\s?/\s?(?:[{DASHES}+]|fl|flox|f)\)?|Δ"
_TRAILING = re.compile(rf"(?<=\S)(?:[{DASHES}\s]+(?:{_HEADS})|\s*(?:{_GENOTYPE}))$", re.IGNORECASE)
_PARENTHESIS = re.compile(r"(.*?)\s*\(([^()]+)\)(.*)")
_MICRO_RNA = re.compile(
    r"(?:[a-z]{3}\W)?(?:(?:pr[ei]\W)?mi(?:cro)?\W?r(?:na)?|(let))\W?(\d+[a-z]?)(\W\d)?"
    r"(?:\W?[35]p|\*)?",
    re.IGNORECASE,
)
_SPECIES_PREFIX = re.compile(rf"({'|'.join(PREFIX_TAXA)})[{DASHES}]?(?=[A-Z]\S|p\d|sa\W)")
_AFFIX = re.compile(r"(?:sh|si|sg|ph|pro|[a-z])(?=[A-Z]\S)(.*)|(.*\d)p|(?:pre)?pro([a-z]{5}.*)")
_STEM = re.compile(
    rf"(.*\d)(?:[{DASHES}]?(?:[A-Za-z]{{1,2}}|alpha|beta|[α-ω])|[A-Z]\d+[A-Z]?)|(.{{2,}}?\w)(?<!\d)\W?[1I]"
)
_PHRASE_BREAK = re.compile(rf"[\s/(),]+|[{DASHES}](?=[a-z]{{5}}|[A-Z][A-Za-z]{{2}})")
_LONGEST_TYPO, _MOST_PHRASES = 24, 6
_SYMBOL_PARTS = {"receptor": "r", "ligand": "l", "interleukin": "il", "interferon": "ifn"}


def prefix_taxon(name: str) -> int | None:
    """The species that a prefix may stand for, as in `hTERT` or `AtMYB2`."""
    found = _SPECIES_PREFIX.match(name)
    return PREFIX_TAXA[found[1]] if found else None


def variants(name: str) -> dict[str, Rewrite]:
    """The name itself first, then ever bolder rewrites of it."""
    found = {name: Rewrite.NONE}
    if parts := _PARENTHESIS.fullmatch(name):
        before, inside, after = parts.groups()
        for spelling in (f"{before} {after}".strip(), f"{inside}{after}"):
            found.setdefault(spelling, Rewrite.PARENTHESIS)
    for rewrites in (_trims, _affixes, _respellings):
        for spelling, earlier in list(found.items()):
            for rewritten, rewrite in rewrites(spelling):
                found.setdefault(rewritten, max(rewrite, earlier))
    return found


def without_species(name: str) -> str:
    words = name.split(" ")
    return " ".join([word for word in words if word.lower() not in SPECIES_WORDS] or words)


def _trims(name: str) -> Iterator[tuple[str, Rewrite]]:
    if name.isascii() and name.isalnum():
        return
    starts = [without_species(name)]
    while found := _LEADING.match(starts[-1]):
        starts.append(starts[-1][found.end() :])
    for spelling in starts[:4]:
        yield spelling, Rewrite.TRIMMED
        for _ in range(3):
            if found := _TRAILING.search(spelling):
                spelling = spelling[: found.start()]
                yield spelling, Rewrite.TRIMMED


def _affixes(name: str) -> Iterator[tuple[str, Rewrite]]:
    if found := _SPECIES_PREFIX.match(name):
        yield name[found.end() :], Rewrite.SPECIES_PREFIX
    if found := _AFFIX.fullmatch(name):
        yield found[1] or found[2] or found[3], Rewrite.AFFIX
    if name.endswith("s") and len(name) > 3:
        yield name[:-1], Rewrite.PLURAL


def _respellings(name: str) -> Iterator[tuple[str, Rewrite]]:
    if found := _MICRO_RNA.fullmatch(name):
        let, number, copy = found.groups("")
        for ending in (copy, "", "-1", "a", "a-1"):
            yield f"mir{let}{number}{ending}", Rewrite.MICRO_RNA
        return
    terms = name_terms(name)
    if 1 < len(terms) <= 4:
        yield "".join(_SYMBOL_PARTS.get(term, term) for term in terms), Rewrite.COMPACTED


def guesses(name: str, *, boldly: bool) -> Iterator[tuple[str, Rewrite]]:
    """Spellings that may well be another gene's: Akt1 for Akt and, boldly, CCND1 for CCDN1."""
    if not (key := name_key(name)):
        return
    if name[-1:].isalpha():
        yield f"{name} 1", Rewrite.FIRST_MEMBER
    if not boldly:
        return
    yield f"{name} A", Rewrite.FIRST_MEMBER
    if found := _STEM.fullmatch(name):
        yield found[1] or found[2], Rewrite.STEM
    for at in range(1, len(key) - 1) if 5 <= len(key) <= _LONGEST_TYPO else ():
        if key[at : at + 2].isalpha() or key[at].isalpha() != key[at + 1].isalpha():
            yield key[:at] + key[at + 1] + key[at] + key[at + 2 :], Rewrite.TYPO
        if key[at].isalpha() and len(key) > 6:
            yield key[:at] + key[at + 1 :], Rewrite.TYPO


def phrases(name: str) -> Iterator[str]:
    """Its endings, beginnings and symbols: `cytosolic kinase STK11` is STK11."""
    words = name.split()
    for cut in range(1, min(len(words), _MOST_PHRASES)):
        for phrase in (words[cut:], words[:-cut]):
            if len(phrase) > 1:
                yield " ".join(phrase)
    for word in _PHRASE_BREAK.split(name):
        if word != name and len(word) > (6 if word.isalpha() and word.islower() else 2):
            yield word
