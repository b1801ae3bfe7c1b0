"""How the parts of a corpus differ. docs/comparing.md gives the method."""
