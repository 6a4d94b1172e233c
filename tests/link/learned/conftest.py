import pytest

from genelink.document import Span
from genelink.loading import Loader
from genelink.text.parsed import ParsedText


@pytest.fixture(scope="session")
def loader():
    return Loader()


@pytest.fixture(scope="session")
def marked():
    """Turns a text with its names in braces into what a linker takes."""

    def parse(braced):
        text, spans = "", []
        for number, piece in enumerate(braced.replace("}", "{").split("{")):
            if number % 2:
                spans.append(Span(len(text), len(text) + len(piece)))
            text += piece
        return ParsedText(text), spans

    return parse
