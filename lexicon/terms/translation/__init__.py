"""Pairs the entries of two lexicons that translate each other. docs/reference/entries.md gives the method."""
