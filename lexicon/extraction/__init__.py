"""Finds nominals in text and in typed phrases, excludes false candidates, and makes entries."""
