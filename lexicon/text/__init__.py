"""Readers, tables, tagging, the lemmatizer, and telling languages apart."""
