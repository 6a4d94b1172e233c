"""DuckDB views of an output folder, among them PubMed as its update files leave it."""

from __future__ import annotations

import glob
from importlib.resources import files
from string import Template

from genelink.batch.folder import STATE, ShardFolder

VIEWS = f"{STATE}/views.sql"
_MENTIONS = (
    'STRUCT(start INTEGER, "end" INTEGER, text VARCHAR, type VARCHAR, '
    "genes STRUCT(id BIGINT, symbol VARCHAR, taxon INTEGER, confidence DOUBLE)[])[]"
)
# Each gives a shard's rows with `shard`, `position` and `pmid_version`.
_RECORDS = {
    "parquet": """\
SELECT * EXCLUDE (file_row_number), file_row_number AS position,
       coalesce(try_cast(fields ->> 'pmid_version' AS INTEGER), 1) AS pmid_version
FROM read_parquet($shards, filename = 'shard', hive_partitioning = false, file_row_number = true
)""",
    "jsonl": f"""\
SELECT id, coalesce(deleted, false) AS deleted, text, mentions, shard, ordinality AS position,
       coalesce(try_cast(pmid_version AS INTEGER), 1) AS pmid_version
FROM read_ndjson($shards, filename = 'shard', hive_partitioning = false,
    maximum_object_size = 268435456,
    columns = {{id: 'VARCHAR', deleted: 'BOOLEAN', text: 'VARCHAR', pmid_version: 'VARCHAR',
               mentions: '{_MENTIONS}'}}
) WITH ORDINALITY""",
}
FORMATS_WITH_VIEWS = tuple(_RECORDS)


def write_views(folder: ShardFolder) -> None:
    """They name the folder, so each run writes them anew: it may have moved."""
    if folder.format not in _RECORDS:
        return
    pattern = f"{glob.escape(str(folder.place))}/**/*{folder.extension}"
    shards = "'" + pattern.replace("'", "''") + "'"
    records = Template(_RECORDS[folder.format]).substitute(shards=shards)
    views = Template(files("genelink.batch").joinpath("views.sql").read_text(encoding="utf-8"))
    folder.write(folder.place / VIEWS, views.substitute(records=records, shards=shards))
