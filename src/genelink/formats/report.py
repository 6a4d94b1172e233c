"""The HTML report."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, BinaryIO

from genelink.document import Document
from genelink.formats.gene_facts import GeneFacts
from genelink.view import html
from genelink.view.review import Review


def writer(
    stream: BinaryIO, provenance: Mapping[str, Any], facts: GeneFacts
) -> AbstractContextManager[Callable[[Document], None]]:
    return html.writer(stream, Review(facts.table, provenance, facts.annotator_at))
