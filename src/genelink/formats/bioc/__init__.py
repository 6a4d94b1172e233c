"""BioC, in XML and JSON. In between, a document is plain data in the shape of BioC JSON."""
