"""Training of the learned linker."""
