"""What the user decided: the log of decisions, the sheet that feeds it, and what they make of a build."""
