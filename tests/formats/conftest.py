import io

import pytest

from genelink import formats


class Table:
    """Human TP53 and mouse Trp53, which are orthologs."""

    def __init__(self):
        import numpy as np

        self.ids, self.taxa = np.array([7157, 22059]), np.array([9606, 10090])
        self.orthologs = lambda row: np.array([0, 1])

    def row(self, gene_id):
        return {7157: 0, 22059: 1}.get(gene_id)

    def symbol(self, row):
        return ["TP53", "Trp53"][row]

    def xrefs(self, row):
        return [{"HGNC": ["HGNC:11998"], "UniProt": ["P04637", "K7PPA8"]}, {}][row]

    def taxon_name(self, taxon):
        return {9606: "Homo sapiens", 10090: "Mus musculus"}[taxon]


@pytest.fixture(scope="session")
def read():
    """Reads content as a file of this name. Gives the documents and the bad records."""

    def read(content, name="in", format=None, max_length=100_000, **options):
        data = content if isinstance(content, bytes) else content.encode()
        bad = []
        source = formats.Source(io.BytesIO(data), name, bad.append, max_length, **options)
        return list(formats.read(source, format)), bad

    return read


@pytest.fixture(scope="session")
def write():
    def write(documents, format, **facts):
        stream = io.BytesIO()
        known = formats.GeneFacts(Table, **facts)
        with formats.open_writer(stream, format, {"version": "1"}, known) as write_one:
            for document in documents:
                write_one(document)
        return stream.getvalue()

    return write
