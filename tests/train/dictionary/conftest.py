"""A toy world: names of genes and of other things, told apart by spelling or by context."""

import json
import lzma
import random
from types import SimpleNamespace

import numpy as np
import pytest

from genelink.evaluate.biocreative import read_bc2gm
from genelink.kb.model import NameEntry

GENE_FRAMES = ["We cloned the {} gene today.", "Mutant {} binds DNA.", "The {} promoter was shut."]
OTHER_FRAMES = ["Patients with {} were seen.", "It was measured by {} twice.", "We read {} often."]


class ToyTable:
    manifest = SimpleNamespace(sources=[])

    def __len__(self):
        return 1

    def names(self, row):
        return [NameEntry(row, "quill homolog of the moth", 4)]

    def flags(self, key):
        return 0


def sentences(draw, genes, others, count):
    for _ in range(count):
        is_gene = draw.random() < 0.5
        name = draw.choice(genes if is_gene else others)
        yield draw.choice(GENE_FRAMES if is_gene else OTHER_FRAMES).format(name), name, is_gene


def write_bc2gm(folder, labelled):
    folder.mkdir(parents=True)
    lines, spans = [], []
    for number, (text, name, is_gene) in enumerate(labelled):
        lines.append(f"S{number} {text}\n")
        if is_gene:
            first = len(text[: text.index(name)].replace(" ", ""))
            spans.append(f"S{number}|{first} {first + len(name.replace(' ', '')) - 1}|{name}\n")
    (folder / "toy.in").write_text("".join(lines))
    (folder / "GENE.eval").write_text("".join(spans))


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """The test names are in no labelled sentence, and only their contexts tell their kind."""
    data, draw = tmp_path_factory.mktemp("toy"), random.Random(0)
    symbols = list(dict.fromkeys("".join(draw.choices("BCFGHJKLQRSVXZ", k=5)) for _ in range(240)))
    genes, others = symbols[::2], symbols[1::2]
    kinases = [f"{gene} kinase" for gene in genes[:20]]
    write_bc2gm(data / "train/bc2gm", sentences(draw, genes[:90] + kinases, others[:90], 400))
    write_bc2gm(data / "test/bc2gm", sentences(draw, genes[90:], others[90:], 100))
    (data / "text").mkdir()
    with lzma.open(data / "text/paragraphs-0.jsonl.xz", "wt") as file:
        for text, _, _ in sentences(draw, genes + kinases, others, 3000):
            print(json.dumps({"pmid": None, "text": text}), file=file)
    (data / "words.txt").write_text("\n".join(symbols[:60]))
    np.save(data / "vectors.npy", np.random.default_rng(0).normal(size=(60, 4)))
    documents = read_bc2gm(data / "train/bc2gm")
    return SimpleNamespace(
        data=data, table=ToyTable(), documents=documents, genes=genes[90:], others=others[90:]
    )
