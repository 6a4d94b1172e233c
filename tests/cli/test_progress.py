import io
import sys

import pytest

from genelink.cli import progress


@pytest.mark.parametrize(
    ("terminal", "quiet_seconds", "shown"),
    [(True, -1, True), (True, 999, False), (False, -1, False)],
)
def test_the_bar_is_for_long_work_on_a_terminal(monkeypatch, terminal, quiet_seconds, shown):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", quiet_seconds)
    assert list(progress.with_progress("abc", 3)) == ["a", "b", "c"]
    assert ("3 documents" in screen.getvalue()) == shown
