"""Reading and writing documents."""

from genelink.formats.gene_facts import GeneFacts
from genelink.formats.jsonl import to_record
from genelink.formats.labels import Entity
from genelink.formats.reading import INPUT_FORMATS, files_in, read, read_column, read_documents
from genelink.formats.source import BadRecord, Source
from genelink.formats.tables.column import Cell, column_cells
from genelink.formats.writing import (
    OUTPUT_FORMATS,
    format_of,
    open_file_writer,
    open_writer,
    write_documents,
)

__all__ = [
    "INPUT_FORMATS",
    "OUTPUT_FORMATS",
    "BadRecord",
    "Cell",
    "Entity",
    "GeneFacts",
    "Source",
    "column_cells",
    "files_in",
    "format_of",
    "open_file_writer",
    "open_writer",
    "read",
    "read_column",
    "read_documents",
    "to_record",
    "write_documents",
]
