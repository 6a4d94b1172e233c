"""The two pages that the server shows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from html import escape
from string import Template
from typing import Any

from genelink.kb.store import GeneTable
from genelink.server.limits import Limits
from genelink.view.html import asset, frame
from genelink.view.review import describe_species

Schema = dict[str, Any]


def annotation_page(table: GeneTable, limits: Limits) -> str:
    species = {taxon: describe_species(table, taxon) for taxon in table.table_taxa}
    choices = "".join(
        f'<option value="{taxon}">Only {escape(names["common"])}</option>'
        for taxon, names in species.items()
    )
    form = Template(asset("composer.html")).substitute(
        species=escape(json.dumps(species)), choices=choices, max_bytes=limits.body_bytes
    )
    return form.join(frame("page"))


def reference_page(description: Schema) -> str:
    """The OpenAPI description, laid out to be read."""
    info, models = description["info"], description["components"]["schemas"]
    parts = [
        f"<h1>API</h1><p>{escape(info['summary'])} {escape(info['description'])} "
        'Programs can read this page as <a href="openapi.json">openapi.json</a>.</p>'
    ]
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            title = f"<header><h2><code>{method.upper()} {escape(path)}</code></h2></header>"
            parts += ['<section class="card">', title, *_operation(operation, models), "</section>"]
    return "".join(parts).join(frame("reference"))


def _operation(operation: Schema, models: Schema) -> Iterator[str]:
    yield from (f"<p>{_prose(text)}</p>" for text in operation["description"].split("\n\n"))
    fields = {
        each["name"]: {"description": each.get("description", ""), **each["schema"]}
        for each in operation.get("parameters", ())
    }
    if body := operation.get("requestBody"):
        model = models[body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]]
        yield f"<pre>{escape(json.dumps(model['examples'][0]))}</pre>"
        own = {name: field for name, field in model["properties"].items() if name not in fields}
        fields = own | model["properties"]
    if fields:
        yield _table("Field", ((name, _meaning(field)) for name, field in fields.items()))
    statuses = sorted(operation["responses"].items())
    yield _table("Status", ((status, answer["description"]) for status, answer in statuses))


def _meaning(field: Schema) -> str:
    sentences = [field.get("description", "")]
    if choices := field.get("enum"):
        sentences.append(f"One of {', '.join(f'`{choice}`' for choice in choices if choice)}.")
    if field.get("default") not in (None, ""):
        sentences.append(f"Default: `{json.dumps(field['default']).strip(chr(34))}`.")
    return " ".join(sentences)


def _table(heading: str, rows: Iterable[tuple[str, str]]) -> str:
    cells = (f"<tr><th><code>{escape(key)}</code><td>{_prose(text)}" for key, text in rows)
    return f"<table><thead><tr><th>{heading}<th>Meaning<tbody>{''.join(cells)}</table>"


def _prose(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
