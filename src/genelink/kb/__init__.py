"""The gene table: the store that is read at run time, and its build from upstream files."""
