"""The two papers' experiments, run again and set beside their published figures."""
