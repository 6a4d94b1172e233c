import os
import pty
from contextlib import suppress

from genelink.cli.batch_progress import BatchProgress


def test_a_log_gets_the_rate_and_the_time_left_once_a_minute(capsys):
    now = 0.0
    progress = BatchProgress({"a": 100, "b": 300}, lambda: now)
    progress.advance("a", 10, 10)
    now = 20.0
    progress.advance("b", 1990, 90)
    now = 30.0
    progress.finish("a", 2000)
    progress.advance("a", 50, 50)  # a report that arrives late
    now = 100.0
    progress.advance("b", 3000, 100)
    assert capsys.readouterr().err.splitlines() == [
        "genelink: 0 of 2 files, 2,000 documents, 100 a second, 0:01:00 left.",
        "genelink: 1 of 2 files, 5,000 documents, 50 a second, 0:01:40 left.",
    ]


def test_a_terminal_shows_progress_while_workers_run(bench):
    bench.write_corpus()
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    run = bench.start("--workers", "2", stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
            if b"4 of 6 files" in shown:
                bench.release()
    os.close(screen)
    assert run.wait() == 0
    assert b" a second, 0:" in shown and b" left" in shown
