import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genelink import Document, formats
from genelink.formats import GeneFacts, parquet

TEXT = st.text(max_size=5)
GENE = st.fixed_dictionaries({"id": st.integers(0, 2**40), "confidence": st.floats(0, 1)})
MENTION = st.fixed_dictionaries({"text": TEXT, "genes": st.lists(GENE, max_size=2)})
ROW = st.fixed_dictionaries(
    {"id": st.none() | TEXT | st.just("2024-01-01")},
    optional={"mentions": st.none() | st.lists(MENTION, max_size=2), "deleted": st.booleans()},
)


@given(st.lists(ROW, min_size=1, max_size=4))
def test_rows_become_the_table_that_arrow_itself_would_make(rows):
    layout = parquet.schema({}, GeneFacts(lambda: None))
    table = parquet._as_table(rows, layout)
    table.validate(full=True)
    assert table.equals(pa.Table.from_pylist(rows, layout))


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("length", [499_000, 501_000, 3_500_000])
def test_a_record_of_megabytes_is_written_beside_its_neighbours(tmp_path, place, length):
    texts = ["TP53", "EGFR"]
    texts.insert(place, "β" * length)
    formats.write_documents([Document(text) for text in texts], tmp_path / "out.parquet")
    assert [each.text for each in formats.read_documents(tmp_path / "out.parquet")] == texts


def test_writing_leaves_pandas_unimported(tmp_path):
    code = (
        "import sys; from genelink import Document, formats\n"
        "with open(sys.argv[1], 'wb') as file, formats.open_writer(file, 'parquet', {}) as write:\n"
        "    write(Document('TP53', '1'))\n"
        "sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "out.parquet"], check=True)
    assert pq.read_table(tmp_path / "out.parquet")["text"].to_pylist() == ["TP53"]
