"""Induces a word's senses from its contexts in a corpus. docs/reference/analyses.md describes the methods."""
