"""Readers, tagging and the lemmatizer."""
