"""The structure of compounds and chains of three nouns or more."""
