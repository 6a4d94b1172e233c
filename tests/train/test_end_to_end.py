"""`genelink train neural learned`, on a miniature of the data folder."""

import lzma
import re
import subprocess
import sys
import tarfile
from itertools import islice

import pytest

import genelink

for library in ("gensim", "lightgbm", "onnx", "sklearn", "torch"):
    pytest.importorskip(library)

DOCUMENTS = {"gnormplus": 12, "nlm-gene": 12, "biored": 6, "bc6pm": 6, "drugprot": 3}
SPECIES_WORDS = ("patients", "mice", "rats")
TEXTS_PER_SPECIES = 50
"""The topic model needs three species with thirty texts each, and some of these name others."""


def first_records(lines, count):
    ends = 0
    for line in lines:
        yield line
        ends += not line.strip()
        if ends == count:
            return


def cut_archive(source, target, suffix, count):
    with tarfile.open(source) as whole, tarfile.open(target, "w:xz") as cut:
        stems = [name.removesuffix(suffix) for name in whole.getnames() if name.endswith(suffix)]
        for member in whole:
            if member.isfile() and member.name.rpartition(".")[0] in stems[:count]:
                cut.addfile(member, whole.extractfile(member))


def cut_labelled(source, target):
    (target / "bc2gm").mkdir(parents=True)
    for corpus, count in DOCUMENTS.items():
        with (source / f"{corpus}.pubtator").open("rb") as lines:
            (target / f"{corpus}.pubtator").write_bytes(b"".join(first_records(lines, count)))
    sentences = (source / "bc2gm/train.in").read_bytes().splitlines(keepends=True)[:40]
    (target / "bc2gm/train.in").write_bytes(b"".join(sentences))
    ids = {sentence.split()[0] for sentence in sentences}
    for name in ("bc2gm/GENE.eval", "bc2gm/ALTGENE.eval"):
        lines = (source / name).read_bytes().splitlines(keepends=True)
        (target / name).write_bytes(b"".join(s for s in lines if s.split(b"|")[0] in ids))
    for name, suffix in (("jnlpba-standoff.tar.xz", ".txt"), ("bioid-captions.tar.xz", ".xml")):
        cut_archive(source / name, target / name, suffix, 2)


def cut_unlabelled(source, target):
    def write(name, lines):
        (target / name).write_bytes(lzma.compress(b"".join(lines), preset=0))

    target.mkdir()
    by_species = {word.encode(): [] for word in SPECIES_WORDS}
    pattern = re.compile(rb"\b(patient|human|mice|mouse|murine|rat)(s?)\b")
    with lzma.open(source / "abstracts-0.jsonl.xz") as lines:
        for line in islice(lines, 20_000):
            words = {found[0] for found in pattern.finditer(line)}
            if len(words) == 1 and len(line) < 1500:
                by_species.get(words.pop(), []).append(line)
    write(
        "abstracts-0.jsonl.xz",
        [line for lines in by_species.values() for line in lines[:TEXTS_PER_SPECIES]],
    )
    with lzma.open(source / "paragraphs-0.jsonl.xz") as lines:
        write("paragraphs-0.jsonl.xz", islice(lines, 200))
    with lzma.open(source / "pubtator-machine-labels.pubtator.xz") as lines:
        write("pubtator-machine-labels.pubtator.xz", first_records(lines, 5))


def test_a_rebuilt_recognizer_and_linker_annotate_and_a_second_run_resumes(data_dir, tmp_path):
    cut_labelled(data_dir / "train", tmp_path / "data/train")
    cut_unlabelled(data_dir / "text", tmp_path / "data/text")
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/gene_info").write_text("9606\t7157\tTP53" + "\t-" * 12 + "\n")
    (tmp_path / "sources/gene2pubmed").write_text("9606\t7157\t1\n")

    def train():
        arguments = "train neural learned --data data --sources sources -o bundle".split()
        command = [sys.executable, "-m", "genelink", *arguments]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stderr

    assert "learned: building" in train()
    assert {part.name for part in (tmp_path / "bundle").iterdir()} == {"neural", "learned"}
    pipeline = genelink.load(bundle=tmp_path / "bundle", species="human", threshold=0)
    assert pipeline.provenance["bundle"] != genelink.load().provenance["bundle"]
    assert pipeline.link("BRCA1")[0].id == 672
    document = pipeline.annotate("Mutations of the BRCA1 gene and of TP53 were found in patients.")
    assert {672, 7157} & {gene.id for mention in document.mentions for gene in mention.genes}
    assert "building" not in train()
