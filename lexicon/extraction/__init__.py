"""Candidates, exclusions and joining patterns."""
