"""Find gene and protein names in biomedical text and link them to NCBI Gene IDs."""

from genelink.document import Candidate, Document, Evidence, Gene, Mention
from genelink.errors import BundleError, GenelinkError, InputError, UsageError
from genelink.integrations.notebook import Report
from genelink.integrations.pandas import to_pandas
from genelink.loading import load, match_names
from genelink.pipeline import Pipeline

__all__ = [
    "BundleError",
    "Candidate",
    "Document",
    "Evidence",
    "Gene",
    "GenelinkError",
    "InputError",
    "Mention",
    "Pipeline",
    "Report",
    "UsageError",
    "load",
    "match_names",
    "to_pandas",
]
