import sys

import pandas
import pytest

import genelink
from genelink import Document, Gene, Mention

GENES = [Gene(672, "BRCA1", 9606, 0.9), Gene(675, "BRCA2", 9606, 0.8)]
MENTIONS = [Mention(0, 7, "BRCA1/2", genes=GENES), Mention(8, 11, "Wnt", "FamilyName")]
DOCUMENT = Document("BRCA1/2 Wnt", "007", MENTIONS)


def test_each_gene_of_each_mention_gets_a_row():
    frame = genelink.to_pandas(iter([Document("None here."), DOCUMENT]))
    assert frame[["document", "document_id", "mention", "gene_id"]].to_numpy().tolist() == [
        [1, "007", "BRCA1/2", 672],
        [1, "007", "BRCA1/2", 675],
        [1, "007", "Wnt", pandas.NA],
    ]
    assert frame["gene_id"].dtype == "Int64"


def test_an_empty_frame_has_the_same_columns():
    assert genelink.to_pandas([]).dtypes.equals(genelink.to_pandas(DOCUMENT).dtypes)


def test_bare_texts_are_refused():
    with pytest.raises(genelink.UsageError, match="annotated documents"):
        genelink.to_pandas(["TP53"])


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(genelink.GenelinkError, match=r"genelink\[pandas\]"):
        genelink.to_pandas(DOCUMENT)
