"""Training of the bundle's models: the only package that imports the training libraries."""
