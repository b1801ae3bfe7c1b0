"""Princeton WordNet 3.0, whose noun synsets all our wordnets share."""

# Its name in the Open Multilingual Wordnet.
ENGLISH = "omw-en"
# The numbers of its noun synsets in the Interlingual Index, in the order of `data.noun`.
NOUN_ILIS = range(35545, 117660)
