"""The GENETAG and GENIA corpora."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from genelink.errors import InputError
from genelink.recognize.ensemble.orthography import is_qualifier
from genelink.recognize.ensemble.sentence import Range, Sentence, in_words
from genelink.text.abbreviations import find_abbreviations

GENETAG_FILES = ("TAGGED_GENE_CORPUS", "Gold.format", "Correct.Data")
# One row of the published corpus lacks the bar before its name.
_NAME = re.compile(r"(\S+)\|(\d+) (\d+)")
_PENN_TAG = re.compile(r"(?:[A-Z]{2,4}\$?|[.,:()]|``|'')")


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    names: tuple[Range, ...] = ()
    alternatives: tuple[Range, ...] = ()


def training_folders(data: Path) -> list[Path]:
    return [data / "train" / "genetag" / split for split in ("train", "devtest")]


def read_genetag(*folders: Path) -> list[TaggedSentence]:
    """Sentences with their names, whose words bear the tag NEWGENE or NEWGENE1."""
    sentences = []
    for folder in folders:
        corpus, gold, correct = (folder / name for name in GENETAG_FILES)
        lines = _lines(corpus)
        names, alternatives = _read_names(gold), _read_names(correct)
        for line in lines:
            key, *tokens = line.split()
            words, tags = _split(tokens)
            sentences.append(TaggedSentence(words, tags, (*names[key],), (*alternatives[key],)))
    return sentences


def _read_names(path: Path) -> dict[str, list[Range]]:
    names = defaultdict(list)
    for number, line in enumerate(_lines(path), 1):
        if not (match := _NAME.match(line)):
            raise InputError(f"{path}, row {number}: expected 'SENTENCE|FIRST LAST|name'.")
        key, first, last = match.groups()
        names[key].append((int(first), int(last) + 1))
    return defaultdict(list, {key: sorted(set(spans)) for key, spans in names.items()})


def read_genia(path: Path) -> list[TaggedSentence]:
    """Sentences without MEDLINE's field labels, less the few that have a token with no tag."""
    sentences = []
    for line in _lines(path):
        if not line.startswith("UI/LS"):
            words, tags = _split(re.sub(r"^(?:TI|AB)/LS -/: ", "", line).split())
            tags = [tag.partition("|")[0] for tag in tags]
            if words and all(words) and all(map(_PENN_TAG.fullmatch, tags)):
                sentences.append(TaggedSentence(words, tags))
    return sentences


def _split(tokens: list[str]) -> tuple[list[str], list[str]]:
    parts = [token.rpartition("/") for token in tokens]
    return [word for word, _, _ in parts], [tag for _, _, tag in parts]


def _lines(path: Path) -> list[str]:
    try:
        return [line for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. The ensemble needs the GENETAG corpus, and its "
            "reproduction GENIA too; the documentation says where to get them."
        ) from error


def as_sentence(words: Sequence[str]) -> Sentence:
    """A corpus sentence with its abbreviations, which are found in its words joined as in print."""
    text, offsets = "", []
    padded = ["(", *words, "", ""]
    for before, word, after, next_but_one in zip(*(padded[n:] for n in range(4)), strict=False):
        attached = (
            before in ("(", "[", "/")
            or word in ")],.;:/"
            or (before in (".", ",") and word[0].isdigit())
            or (before == ")" and word[0] == "-")
            or (word == "(" and next_but_one == ")" and is_qualifier(after))
        )
        if not attached:
            text += " "
        offsets.append((len(text), len(text) + len(word)))
        text += word
    return Sentence(words, offsets, in_words(find_abbreviations(text), offsets))
