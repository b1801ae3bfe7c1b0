"""Builds a lexicon: its folder, its inputs, the shards of pass 1 and the entries of pass 2."""
