"""The one view of annotated documents, which the page, the report and notebooks all show.

`review` gathers the data, the scripts in assets/ draw it, and `html` wraps both in one file.
"""
