"""genelink within other tools: notebooks, pandas and spaCy."""
