from genelink.batch.processes import start_pool, submit

WRITE_PARQUET = """
import sys
from genelink import Document, formats
formats.write_documents([Document("Kras")], path)
assert not [name for name in sys.modules if name.startswith("pandas.")]
"""


def test_a_worker_writes_parquet_without_loading_pandas(tmp_path):
    with start_pool(1) as pool:
        submit(pool, exec, WRITE_PARQUET, {"path": tmp_path / "out.parquet"}).result()
    assert (tmp_path / "out.parquet").read_bytes().startswith(b"PAR1")
