import pytest

from genelink import GenelinkError
from genelink.formats.output import open_output


def test_a_failure_leaves_the_older_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as stream:
        stream.write("new")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_link_stays_a_link_and_a_private_file_stays_private(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.write_text("old")
    target.chmod(0o600)
    link.symlink_to(target)
    with open_output(link) as stream:
        stream.write("new")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize("name", [".", "missing/out"])
def test_an_unwritable_path_fails_before_the_work(tmp_path, name):
    with pytest.raises(GenelinkError, match="Cannot write"), open_output(tmp_path / name):
        pytest.fail("the work began")
