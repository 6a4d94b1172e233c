import json

import pytest

GOLD = (
    "1|t|TP53 and Trp53\n1|a|\n1\t0\t4\tTP53\tGene\t7157\n1\t9\t14\tTrp53\tGene\t7157\n\n"
    "2|t|Myc\n2|a|\n2\t0\t3\tMyc\tGene\t4609\n2\t1\t4\tMyc\tGene\t4609\n\n"
)


@pytest.fixture(autouse=True)
def gold(tmp_path):
    (tmp_path / "gold").write_text(GOLD)


def counts(report, metric):
    return [report["metrics"][metric][count] for count in ("tp", "fp", "fn")]


def test_scores_causes_and_the_list_of_errors(fake, tmp_path):
    result = fake("evaluate", "gold", "--json", "--errors", "errors.jsonl")
    report = json.loads(result.stdout)
    assert (counts(report, "ids"), counts(report, "spans")) == ([1, 1, 1], [2, 0, 1])
    assert report["errors"] == {"wrong species": 1, "missed mention": 1}
    assert "Dropped 1 gold label" in result.stderr
    first = json.loads((tmp_path / "errors.jsonl").read_text().splitlines()[0])
    assert (first["gold"]["ids"], first["found"]["ids"]) == ([7157], [22059])
    assert (first["document"], first["context"]) == ("1", "TP53 and Trp53")


def test_saved_predictions_score_as_a_fresh_run_does(fake):
    fake("annotate", "gold", "-o", "found.jsonl")
    table = fake("evaluate", "gold").stdout
    assert "2/0/1" in table
    assert fake("evaluate", "gold", "--predictions", "found.jsonl").stdout == table


def test_a_document_without_a_prediction_counts_as_missed(fake, tmp_path):
    (tmp_path / "found").write_text(GOLD.split("\n\n")[1])
    result = fake("evaluate", "gold", "--predictions", "found", "--json")
    assert counts(json.loads(result.stdout), "spans") == [1, 0, 2]
    assert "lacks 1 gold document" in result.stderr


def test_a_bc2gm_folder_implies_its_guideline(fake, tmp_path):
    (tmp_path / "test.in").write_text("S1 the TP53 gene\n")
    (tmp_path / "GENE.eval").write_text("S1|3 10|TP53 gene\n")
    (tmp_path / "ALTGENE.eval").write_text("S1|3 6|TP53\n")
    report = json.loads(fake("evaluate", ".", "--json").stdout)
    assert (counts(report, "spans-alternatives"), counts(report, "spans")) == ([1, 0, 0], [0, 1, 1])
    assert report["provenance"]["options"]["guideline"] == "bc2gm"


def test_a_bc2gn_folder_implies_human_and_takes_a_lexicon(fake, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/5.txt").write_text("TP53\n\nand Trp53\n")
    (tmp_path / "test.genelist").write_text("5\t7157\tTP53\n")
    (tmp_path / "lexicon").write_bytes(b"7157\tp53\tcaf\xe9\n")
    report = json.loads(fake("evaluate", ".", "--json", "--lexicon", "lexicon").stdout)
    assert (counts(report, "ids"), report["errors"]) == ([1, 0, 0], {})
    assert report["provenance"]["options"]["species"] == "human"


@pytest.mark.parametrize(
    ("args", "other", "status", "message"),
    [
        (["other"], "Prose about TP53.", 1, "no gene labels"),
        (["other"], '{"text": "Myc", "mentions": [[0, 3]]}', 1, "not a list of objects"),
        (["."], "", 1, "neither a BC2GM folder"),
        (["gold", "--predictions", "other"], "3|t|Myc", 1, "No prediction has the ID"),
        (["gold", "--predictions", "other"], "1|t|Myc", 1, "another text"),
        (["gold", "--predictions", "other", "--threshold", "0"], GOLD, 2, "scored as they are"),
        (["gold", "--errors", "gold"], "", 2, "would replace the input"),
    ],
)
def test_mistakes_are_named(fake, tmp_path, args, other, status, message):
    (tmp_path / "other").write_text(other)
    assert message in fake("evaluate", *args, status=status).stderr
