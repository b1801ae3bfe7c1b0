"""Pairs the entries of two lexicons that translate each other. docs/translation.md gives the method."""
