"""Prepositions and verbs that spell a relation out."""
