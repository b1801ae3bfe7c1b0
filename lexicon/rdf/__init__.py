"""Triples, the store and SPARQL."""
