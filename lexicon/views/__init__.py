"""Read-only questions to one snapshot of a lexicon: look-ups, articles, sketches, concordances, exports."""
