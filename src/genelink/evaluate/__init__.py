"""Scoring annotations against gold labels."""
