"""Names that users bring: lists to look up, and aliases to add or block."""
