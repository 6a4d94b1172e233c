"""The docs' examples work and their links resolve. CONTRIBUTING.md gives the conventions."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import pytest
import typer

from genelink.cli import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")])
PAGES = [page for page in PAGES if not page.parent.name.startswith(".")]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?: {4}|\w*\$ )(?:\S*/)?(genelink .*)$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)")
NOT_RUN = "**Not run here:**"


class Example(NamedTuple):
    place: str
    code: str
    introduction: str


def read(page):
    return page.read_text(encoding="utf-8")


def name(page):
    return page.relative_to(ROOT).as_posix()


def example(page, match, code):
    before = match.string[: match.start()]
    line = before.count("\n") + 1
    return Example(f"{name(page)}:{line}", code, before.rstrip().rpartition("\n\n")[2])


def blocks(language):
    found = ((page, match) for page in PAGES for match in FENCE.finditer(read(page)))
    return [example(page, match, match[2]) for page, match in found if match[1] == language]


def each(examples):
    assert examples, "The docs have no example of this kind, or it is no longer recognized."
    return pytest.mark.parametrize("example", examples, ids=lambda example: example.place)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", FENCE.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


COMMANDS = [example(page, m, m[1]) for page in PAGES for m in COMMAND.finditer(read(page))]
SELF_CONTAINED = [c for c in COMMANDS if " examples/" in c.code and "--bundle" not in c.code]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@each(blocks("sh") + SELF_CONTAINED)
def test_shell_example_runs(example, folder):
    script = f'genelink() {{ "$PYTHON" -m genelink "$@"; }}\n{example.code}'
    result = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env={**os.environ, "PYTHON": sys.executable},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr


@each(blocks("python"))
def test_python_example_runs(example, folder):
    code = compile(example.code, example.place, "exec")
    if example.introduction.startswith(NOT_RUN):
        pytest.skip("the page says that this example isn't run")
    exec(code, {"__name__": "__main__"})


@each(COMMANDS)
def test_command_has_the_options_shown(example):
    words = shlex.split(example.code, comments=True)[1:]
    words = list(takewhile(lambda word: word not in ("|", ">", "&&"), words))
    command = typer.main.get_command(app)
    while hasattr(command, "commands") and not words[0].startswith("-"):
        command = command.commands[words.pop(0)]
    known = {"--help", *(option for parameter in command.params for option in parameter.opts)}
    assert {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)} <= known


def test_usage_names_every_option_of_annotate():
    annotate = typer.main.get_command(app).commands["annotate"]
    shown = set(re.findall(r"`(--?[a-z-]+)", read(ROOT / "docs" / "usage.md")))
    options = [parameter.opts for parameter in annotate.params if parameter.opts[0].startswith("-")]
    assert [spellings for spellings in options if shown.isdisjoint(spellings)] == []


def test_readme_lists_every_page():
    linked = {path for path, _ in LINK.findall(read(ROOT / "README.md"))}
    assert {name(page) for page in ROOT.glob("docs/*.md")} <= linked


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_relative_links_resolve(page):
    broken = []
    for path, anchor in LINK.findall(FENCE.sub("", read(page))):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []
