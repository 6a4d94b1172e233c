"""Optional dependencies, and what to say when one is missing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from genelink.errors import GenelinkError


class MissingExtraError(GenelinkError):
    """A feature needs a package that the base install leaves out."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wraps the imports of an extra, as in `with needs_extra("pdf", "Reading a PDF"):`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs the package {str(error.name).partition('.')[0]}. "
            f'Install it with: pip install "genelink[{extra}]"'
        ) from error
