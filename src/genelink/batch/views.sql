-- DuckDB views of the shards of a genelink batch run. Every run writes this file anew.

-- Every record of every shard, with superseded versions and deletions.
CREATE OR REPLACE VIEW records AS
$records;

-- Each PMID once, as the last file that names it leaves it. Other IDs are no PMIDs, and all stay.
CREATE OR REPLACE VIEW current_records AS
WITH shards AS (
    -- By file name in whatever folder, with numbers in their natural order: 9 before 10.
    SELECT file AS shard, row_number() OVER (ORDER BY regexp_replace(regexp_replace(
        parse_filename(file), '(\d+)', '000000000000\1', 'g'), '0*(\d{12,})', '\1', 'g'
    ), file) AS age
    FROM glob($shards)
), latest AS (
    -- A revision or a deletion is of one version of a PMID.
    SELECT id, pmid_version, deleted, shard, position
    FROM records JOIN shards USING (shard)
    WHERE regexp_full_match(id, '\d+')
    QUALIFY row_number() OVER (PARTITION BY id, pmid_version ORDER BY age DESC, position DESC) = 1
), winners AS (
    SELECT shard, position FROM latest
    WHERE NOT deleted
    QUALIFY row_number() OVER (PARTITION BY id ORDER BY pmid_version DESC) = 1
    UNION ALL
    SELECT shard, position FROM records WHERE NOT deleted AND NOT regexp_full_match(id, '\d+')
)
SELECT * EXCLUDE (deleted) FROM records SEMI JOIN winners USING (shard, position);

-- A row for each gene of each mention in the current records.
CREATE OR REPLACE VIEW gene_mentions AS
SELECT id, gene.id AS gene_id, gene.symbol, gene.taxon, gene.confidence,
       mention.text, mention.start, mention."end"
FROM (
    SELECT id, mention, unnest(mention.genes) AS gene
    FROM (SELECT id, unnest(mentions) AS mention FROM current_records)
);
