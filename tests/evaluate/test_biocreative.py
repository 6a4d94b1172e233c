import pytest

from genelink import InputError
from genelink.evaluate.biocreative import read_bc2gm, read_bc2gn
from genelink.evaluate.metrics import id_set


def test_bc2gm_offsets_skip_spaces_and_include_the_end(tmp_path):
    (tmp_path / "dev.in").write_bytes(b"S1 A  cyclin D1 gene\r\nS2 Nothing here\r\n")
    (tmp_path / "GENE.eval").write_text("S1|1 12|cyclin D1 gene\n")
    (tmp_path / "ALTGENE.eval").write_text("S1|1 8|cyclin D1\n")
    first, second = read_bc2gm(tmp_path)
    assert [(m.start, m.text) for m in first.mentions] == [(3, "cyclin D1 gene")]
    assert first.extras["alternatives"] == [(3, 12)]
    assert (second.text, second.mentions) == ("Nothing here", [])


@pytest.mark.parametrize("line", ["S1|0 99|x", "S9|0 1|x", "S1|-2 1|x", "S1"])
def test_a_bad_bc2gm_answer_is_located(tmp_path, line):
    (tmp_path / "dev.in").write_text("S1 Kras\n")
    (tmp_path / "GENE.eval").write_text(f"S1|0 3|Kras\n{line}\n")
    with pytest.raises(InputError, match=r"GENE\.eval, line 2"):
        read_bc2gm(tmp_path)


def test_bc2gn_joins_the_title_to_the_unwrapped_abstract(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/5.txt").write_text("On Myc. \n\nIt binds\n  Max.\n")
    (tmp_path / "dev.genelist").write_text("5\t4609\tMyc\n5\t4149\n")
    [document] = read_bc2gn(tmp_path)
    assert (document.id, document.text, document.title_end) == ("5", "On Myc. It binds Max.", 7)
    assert id_set(document) == {4609, 4149}
