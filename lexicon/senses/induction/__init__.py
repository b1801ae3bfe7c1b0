"""Induces a word's senses from its contexts in a corpus. docs/induction.md describes the methods."""
