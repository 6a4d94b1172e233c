"""Find gene and protein names in biomedical text and link them to NCBI Gene IDs."""
