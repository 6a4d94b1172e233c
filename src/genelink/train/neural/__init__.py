"""Training of the neural recognizer."""
