"""Find the complex nominals of a corpus, interpret them, and build an RDF lexicon."""
