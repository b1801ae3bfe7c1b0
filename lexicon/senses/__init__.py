"""Supersenses, synsets and sense induction."""
