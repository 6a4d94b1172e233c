"""A small world for the gene profiles and the 2012 linker: a gene table, text and profiles."""

import json
import lzma
import re

import pytest

from genelink.document import Span
from genelink.kb.build import build_table
from genelink.kb.store import GeneTable
from genelink.link.cosine import CosineLinker, Settings, TableLexicon
from genelink.link.profiles import Profiles
from genelink.text.parsed import ParsedText
from genelink.train.profiles import train_profiles

GENES = [
    (9606, 114876, "OSBPL1A", "ORP-1", "oxysterol binding protein like 1A"),
    (9606, 6101, "RP1", "ORP1", "retinitis pigmentosa 1 axonemal microtubule associated"),
    (9606, 4790, "NFKB1", "NFkappaB", "nuclear factor kappa B subunit 1"),
    (9606, 51176, "LEF1", "Lef", "lymphoid enhancer binding factor 1"),
    (9606, 3172, "HNF4A", "TCF", "hepatocyte nuclear factor 4 alpha"),
    (9606, 4063, "LY9", "-", "ly9, mouse, homolog of"),
    (9606, 5621, "PRNP", "-", "prion protein"),
    (9606, 10953, "TOMM34", "-", "translocase of outer mitochondrial membrane 34"),
    (9606, 5122, "PCSK1", "PC3", "proprotein convertase subtilisin/kexin type 1"),
    (9606, 372, "ARCN1", "COPD", "archain 1"),
    (9606, 4086, "SMAD1", "-", "SMAD family member 1"),
    (9606, 4088, "SMAD3", "-", "SMAD family member 3"),
    *(
        (9606, 900 + n, f"HEL{n}", "helicase" if n == 0 else "-", f"unwinding helicase {n}")
        for n in range(5)
    ),
    (10090, 19122, "Prnp", "Sinc", "prion protein"),
    (10090, 16333, "Ins1", "-", "insulin I"),
    (7227, 34009, "wg", "-", "wingless"),
]
LINKS = [(114876, 1), (6101, 2), (6101, 3), (6101, 4), (6101, 5), (5621, 900)]
ABSTRACTS = [
    (1, "Sterol sensing", "Cholesterol moves between endosomes."),
    (2, "Retinal decline", "Photoreceptor cilia degenerate in blindness."),
    (3, "A scored abstract", "It speaks of walruses."),
    (4, "A tuning abstract", "It speaks of narwhals."),
    (None, "Lungs", "COPD narrows the airways of smokers."),
    (5, "A title that recurs under another number", "It speaks of belugas."),
    (6, "Islets", "Ins1 is made in the pancreas."),
]


def write_xz(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.compress(text.encode()))


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources")
    (folder / "small.gene_info").write_text(
        "".join(
            f"{taxon}\t{gene}\t{symbol}\t-\t{synonyms}\t-\t-\t-\t{name}\tprotein-coding"
            "\t-\t-\t-\t-\t-\t-\n"
            for taxon, gene, symbol, synonyms, name in GENES
        )
    )
    (folder / "gene2pubmed").write_text("".join(f"9606\t{g}\t{pmid}\n" for g, pmid in LINKS))
    (folder / "gene2go").write_text("9606\t4063\tGO:1\tIDA\t-\tcell adhesion\t-\tProcess\n")
    (folder / "extra_names.tsv").write_text("family\t4086|4088\tSmad\nfamily\t-\tarchain 1\n")
    (folder / "cellosaurus.txt").write_text("ID   PC-3\n//\nID   TCF\n//\n")
    return folder


@pytest.fixture(scope="session")
def table(sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("table") / "genes"
    build_table(sources, folder)
    return GeneTable(folder)


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    records = [dict(zip(("pmid", "title", "abstract"), row, strict=True)) for row in ABSTRACTS]
    write_xz(folder / "text/abstracts-0.jsonl.xz", "\n".join(map(json.dumps, records)))
    write_xz(folder / "text/paragraphs-0.jsonl.xz", '{"pmid": 7, "text": "PRNP causes scrapie."}')
    write_xz(folder / "text/pubtator-machine-labels.pubtator.xz", "8|t|Tides\n8|a|They turn.\n")
    write_xz(
        folder / "knowledge/refseq_gene_summary.tsv.xz",
        "tax_id\tGeneID\tSummary\n9606\t10953\tA cochaperone. [provided by RefSeq, 2008]\n"
        "10090\t19122\tA glycoprotein.\n",
    )
    for name in ("train", "test"):
        (folder / name).mkdir()
    (folder / "test/pmids.txt").write_text("3\n")
    (folder / "train/labelled.pubtator").write_text(
        "4|t|Renamed\n4|a|Text.\n\n99|t|A title that recurs under another number.\n99|a|Text.\n"
    )
    return folder


@pytest.fixture(scope="session")
def profiles_folder(data, table, sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles")
    train_profiles(data, table, sources, folder)
    return folder


@pytest.fixture(scope="session")
def profiles(profiles_folder):
    return Profiles(profiles_folder)


@pytest.fixture
def make_linker(table, profiles):
    """With BM25 cut low, as suits so few names, and no cosine filter unless one is asked for."""

    def make(*, lexicon=None, margins=None, families=(), **settings):
        return CosineLinker(
            lexicon or TableLexicon(table),
            profiles,
            lambda name: (margins or {}).get(name, 1.0),
            families,
            Settings(**{"min_bm25": 3.0, "min_cosine": None, **settings}),
        )

    return make


@pytest.fixture(scope="session")
def marked():
    """A text and the spans that it has in braces."""

    def parse(source):
        found = enumerate(re.finditer(r"\{(.*?)\}", source))
        spans = [Span(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in found]
        return ParsedText(re.sub("[{}]", "", source)), spans

    return parse


@pytest.fixture(scope="session")
def symbols(marked):
    def link(linker, source):
        text, spans = marked(source)
        return [gene.symbol for genes in linker.link([text], [spans])[0] for gene in genes]

    return link
