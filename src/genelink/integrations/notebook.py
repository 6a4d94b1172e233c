"""Documents as a view, in a notebook or in a file."""

from __future__ import annotations

import io
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any

from genelink.document import Document
from genelink.errors import UsageError
from genelink.loading import Loader

_LOADER_OPTIONS = ("bundle", "kb", "model", "names")


class Report:
    """Annotated documents, shown as `genelink serve` shows them. Jupyter displays one.

    The evidence, and the slider's lower range, come from annotating them again, so give the options
    that `load` was given. If those lead to other answers, the documents are shown as they are.
    """

    def __init__(self, documents: Document | Iterable[Document], **options: Any) -> None:
        self.documents = [documents] if isinstance(documents, Document) else list(documents)
        if not all(isinstance(document, Document) for document in self.documents):
            raise UsageError("Report() takes annotated documents, as in nlp.pipe(texts).")
        parts = {name: options.pop(name) for name in _LOADER_OPTIONS if name in options}
        self._loader = Loader(**parts) if parts else _shipped_loader()
        self._pipeline = self._loader.pipeline(**options)
        self._pipeline_at = partial(self._loader.pipeline, **options)

    def save(self, path: str | Path) -> None:
        """Write one self-contained HTML file."""
        from genelink.formats.output import open_output

        page = self._render(in_notebook=False)
        with open_output(Path(path)) as stream:
            stream.write(page)

    def _repr_html_(self) -> str:
        from genelink.view.html import in_frame

        return in_frame(self._render(in_notebook=True))

    def _render(self, in_notebook: bool) -> str:
        from genelink.view import html
        from genelink.view.review import Review

        pipeline, table = self._pipeline, self._loader.table
        pairs = zip(self.documents, pipeline.pipe(self.documents), strict=True)
        if all(given.mentions == again.mentions for given, again in pairs):
            review = Review(table, pipeline.provenance, self._pipeline_at)
        else:
            review = Review(table, {}, None)
        stream = io.BytesIO()
        with html.writer(stream, review, "notebook" if in_notebook else "report") as write:
            for document in self.documents:
                write(document)
        return stream.getvalue().decode()


@cache
def _shipped_loader() -> Loader:
    return Loader()
