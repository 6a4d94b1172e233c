"""Tables: CSV, TSV, Excel and Parquet as input, and spreadsheets of genes as output."""
