"""Fine-tunes the installed models on a user's corpus."""
