"""What the user decided: the sheet of corrections, and what it makes of a build's entries."""
