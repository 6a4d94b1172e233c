"""The command from end to end, with the real gene table and models."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def gene_ids(record):
    return {gene["id"] for mention in record["mentions"] for gene in mention["genes"]}


def test_version_names_the_bundle(real):
    assert re.fullmatch(r"genelink \S+ \(bundle [0-9a-f]{12}\)\n", real("--version").stdout)


def test_starting_imports_nothing_heavy():
    code = "import sys, genelink.cli; print(*{'numpy', 'onnxruntime', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_a_sentence_gets_its_gene_and_the_output_its_provenance(real):
    [record] = real.records("annotate", "--text", "TP53 is mutated.")
    assert gene_ids(record) == {7157}
    assert record["provenance"]["bundle"] in real("--version").stdout


def test_the_examples_are_annotated_in_their_species(real):
    human, mouse, _ = real.records("annotate", str(EXAMPLES / "abstracts.jsonl"))
    assert {672, 675} <= gene_ids(human)
    assert 19211 in gene_ids(mouse)


def test_the_table_view_names_the_species(real):
    shown = real("annotate", str(EXAMPLES / "abstract.txt"), "--to", "table").stdout
    assert re.search(r"EGFR +1956 +(human|Homo sapiens)", shown)


def test_awkward_characters_shift_no_offset(real):
    text = "\ud800 😀 e\u0301\x00\r\nMutations in TP53\ud800 and in the BRCA1 gene cause cancer."
    [record] = real.records("annotate", input=json.dumps({"text": text}))
    assert 672 in gene_ids(record)
    assert all(text[m["start"] : m["end"]] == m["text"] for m in record["mentions"])


def test_link_follows_the_context(real):
    [record] = real.records("link", "p53", "--context", "in knockout mice")
    assert record["candidates"][0]["id"] == 22059


def test_evaluate_tells_a_wrong_species_from_a_gene_outside_the_table(real, tmp_path):
    labels = "1|t|p53 XYZ\n1\t0\t3\tp53\tGene\t{}\n1\t4\t7\tXYZ\tGene\t{}\n"
    (tmp_path / "gold").write_text(labels.format(7157, 999_999_999_999))
    (tmp_path / "found").write_text(labels.format(22059, "-"))
    report = json.loads(real("evaluate", "gold", "--predictions", "found", "--json").stdout)
    assert report["errors"] == {"wrong species": 1, "gene not in the table": 1}


@pytest.mark.parametrize(
    ("option", "status", "message"),
    [
        (["--species", "unicorn"], 2, "unicorn"),
        (["--threshold", "2"], 2, "from 0 to 1"),
        (["--bundle", "nowhere"], 1, "nowhere"),
        (["--bundle", "damaged"], 1, "is damaged"),
    ],
)
def test_a_bad_option_gets_one_message(real, tmp_path, option, status, message):
    (tmp_path / "damaged/genes").mkdir(parents=True)
    (tmp_path / "damaged/genes/manifest.json").write_text("{")
    [line] = real("annotate", "--text", "TP53", *option, status=status).stderr.splitlines()
    assert message in line
