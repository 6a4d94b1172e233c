"""The gold data of BioCreative II: gene mention (BC2GM) and gene normalization (BC2GN)."""

from __future__ import annotations

from pathlib import Path

from genelink.document import Document, Gene, Mention
from genelink.errors import InputError
from genelink.formats.labels import titled
from genelink.formats.source import read_lines

HUMAN = 9606


def read_bc2gm(folder: Path) -> list[Document]:
    """The sentences with their gold mentions, in character offsets.

    `extras["alternatives"]` lists the other (start, end) spans that the task accepts.
    """
    sentences = {}
    for line in read_lines(_only(folder, "*.in")):
        id, _, text = line.content.partition(" ")
        sentences[id] = Document(text, id, extras={"alternatives": []})
    for sentence, start, end in _read_spans(folder / "GENE.eval", sentences):
        sentence.mentions.append(Mention(start, end, sentence.text[start:end]))
    if (folder / "ALTGENE.eval").exists():
        for sentence, start, end in _read_spans(folder / "ALTGENE.eval", sentences):
            sentence.extras["alternatives"].append((start, end))
    return list(sentences.values())


def read_bc2gn(folder: Path) -> list[Document]:
    """The abstracts with their gold genes.

    The task gives no offsets, so each gene is an empty mention at 0, and only the `ids` metrics
    apply. `extras["excerpts"]` maps each gene ID to the name that the answer file quotes.
    """
    documents = {}
    for path in sorted(folder.glob("*/*.txt")):
        title, *rest = [line.content for line in read_lines(path)] or [""]
        documents[path.stem] = titled(title.strip(), " ".join(" ".join(rest).split()), path.stem)
    answers = _only(folder, "*.genelist")
    for line in read_lines(answers):
        id, gene, excerpt, *_ = [*line.content.split("\t"), "", ""]
        if id not in documents or not gene.isdecimal():
            raise InputError(
                f"{answers}, line {line.number}: expected the name of an abstract's .txt file "
                f"in a subfolder of {folder}, a tab and a gene ID."
            )
        documents[id].mentions.append(Mention(0, 0, "", genes=[Gene(int(gene), "", HUMAN, 1.0)]))
        documents[id].extras.setdefault("excerpts", {})[int(gene)] = excerpt
    return list(documents.values())


def read_lexicon_ids(path: Path) -> frozenset[int]:
    """The gene IDs in the first column of a lexicon such as BC2GN's entrezGeneLexicon.list."""
    cells = (line.content.split(None, 1)[0] for line in read_lines(path))
    ids = frozenset(int(cell) for cell in cells if cell.isdecimal())
    if not ids:
        raise InputError(f"{path} is no lexicon: none of its lines starts with a gene ID.")
    return ids


def _only(folder: Path, pattern: str) -> Path:
    paths = list(folder.glob(pattern))
    if len(paths) != 1:
        raise InputError(f"{folder} must hold one {pattern} file, and it holds {len(paths)}.")
    return paths[0]


def _read_spans(path: Path, sentences: dict[str, Document]) -> list[tuple[Document, int, int]]:
    """The task's offsets count only characters that aren't spaces, and include the last one."""
    spans = []
    for line in read_lines(path):
        try:
            id, offsets, *_ = line.content.split("|")
            first, last = map(int, offsets.split())
            visible = [i for i, char in enumerate(sentences[id].text) if not char.isspace()]
            if not 0 <= first <= last:
                raise ValueError
            spans.append((sentences[id], visible[first], visible[last] + 1))
        except (ValueError, LookupError) as error:
            raise InputError(
                f"{path}, line {line.number}: expected `ID|first last|text`, "
                "within a sentence of the .in file."
            ) from error
    return spans
