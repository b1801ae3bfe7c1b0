"""The papers' own experiments and tables."""
