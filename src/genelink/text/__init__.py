"""Tokens, sentences, name keys, abbreviations and enumerations."""
