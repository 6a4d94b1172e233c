import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


class Command:
    """Runs genelink as a process of its own, in a scratch folder."""

    def __init__(self, program, folder):
        self.program, self.folder = [sys.executable, *program], folder

    def start(self, *args, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100", "NO_COLOR": ""}
        return subprocess.Popen(
            [*self.program, *args],
            cwd=self.folder,
            encoding="utf-8",
            env=environment,
            **pipes | options,
        )

    def __call__(self, *args, input="", status=0, **options):
        with self.start(*args, **options) as process:
            out, err = process.communicate(input, timeout=300)
        assert "Traceback" not in (err or "")
        assert process.returncode == status, err
        return subprocess.CompletedProcess(args, status, out, err)

    def records(self, *args, **options):
        return [json.loads(line) for line in self(*args, **options).stdout.splitlines()]

    def on_terminal(self, *args, stream="stdout", **options):
        """What a terminal that is attached to this stream receives."""
        screen, terminal = pytest.importorskip("pty").openpty()
        self(*args, **{stream: terminal}, **options)
        os.close(terminal)
        received = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                received += chunk
        os.close(screen)
        return received.decode()


@pytest.fixture
def fake(tmp_path):
    return Command([str(Path(__file__).with_name("fake_genelink.py"))], tmp_path)


@pytest.fixture
def real(tmp_path):
    return Command(["-m", "genelink"], tmp_path)
