"""Which entries are terms of a corpus's field, and their kinds, variants, acronyms and translations."""
