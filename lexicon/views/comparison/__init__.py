"""How the parts of a corpus differ. docs/reference/analyses.md gives the method."""
