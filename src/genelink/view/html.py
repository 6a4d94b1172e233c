"""Wraps the view in one HTML file that loads nothing."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import BinaryIO, Literal

from genelink.document import Document
from genelink.errors import InputError
from genelink.view.review import Review

Kind = Literal["page", "reference", "report", "notebook"]

MAX_DOCUMENTS = 10_000
MAX_CHARACTERS = 30_000_000
"""A browser holds the whole report in memory."""
_BATCH = 200
_STYLES = ("base.css", "results.css")
_SCRIPTS = (
    "dom.js",
    "review.js",
    "download.js",
    "toolbar.js",
    "overview.js",
    "reader.js",
    "inspector.js",
    "results.js",
)
_TITLES = {"reference": "genelink API", "report": "genelink report"}
_LINKS = {"page": '<a href="docs">API</a>', "reference": '<a href="./">Annotate</a>'}
_NO_SCRIPT = '<noscript><p class="card empty">This view needs JavaScript.</p></noscript>'
_FIT_FRAME = (
    "window.addEventListener('message', event => {"
    " if (event.source === this.contentWindow) this.style.height = event.data.height + 'px' });"
    " this.contentWindow.postMessage('measure', '*')"
)


def asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


@cache
def frame(kind: Kind) -> tuple[str, str]:
    """The HTML before and after the content. Its policy admits only its own script and style."""
    served = kind in ("page", "reference")
    style = "".join(map(asset, (*_STYLES, "page.css") if served else _STYLES))
    script = "".join(map(asset, (*_SCRIPTS, "composer.js") if kind == "page" else _SCRIPTS))
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    parts = {
        "policy": f"{policy}; connect-src 'self'" if kind == "page" else policy,
        "title": _TITLES.get(kind, "genelink"),
        "links": _LINKS.get(kind, ""),
        "kind": kind,
        "style": style,
        "script": script,
    }
    before, _, after = asset("frame.html").partition("$content")
    if kind != "reference":
        before += _NO_SCRIPT
    return Template(before).substitute(parts), Template(after).substitute(parts)


@contextmanager
def writer(
    stream: BinaryIO, review: Review, kind: Kind = "report"
) -> Iterator[Callable[[Document], None]]:
    """Streams documents into the view's file."""
    before, after = frame(kind)
    batch: list[Document] = []
    count = characters = 0
    separator = ""

    def flush() -> None:
        nonlocal separator
        for described in review.describe(batch):
            stream.write(f"{separator}\n{_inert_json(described)}".encode())
            separator = ","
        batch.clear()

    def write(document: Document) -> None:
        nonlocal count, characters
        count, characters = count + (not document.deleted), characters + len(document.text)
        if count > MAX_DOCUMENTS or characters > MAX_CHARACTERS:
            raise InputError(
                f"A report holds at most {MAX_DOCUMENTS:,} documents and {MAX_CHARACTERS:,} "
                "characters. Split the input, or write a table such as out.genes.csv."
            )
        batch.append(document)
        if len(batch) == _BATCH:
            flush()

    stream.write(f'{before}<script id="review" type="application/json">{{"documents":['.encode())
    yield write
    flush()
    glossary = _inert_json(review.glossary()).removeprefix("{")
    stream.write(f"],\n{glossary}</script>{after}".encode())


def in_frame(page: str) -> str:
    """For a notebook, whose styles and powers the view must not share."""
    return (
        '<iframe title="genelink" style="width: 100%; height: 640px; border: 0"'
        ' sandbox="allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox"'
        f' onload="{escape(_FIT_FRAME)}" srcdoc="{escape(page)}"></iframe>'
    )


def _inert_json(value: object) -> str:
    """With no `<`, no text can end the element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _hash(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
