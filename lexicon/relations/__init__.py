"""Inventories, features, estimators, evaluation and rules."""
