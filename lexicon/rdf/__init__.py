"""Triples, the store, SPARQL and publishing."""
