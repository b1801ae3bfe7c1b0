"""Which entries are terms of a corpus's field."""
