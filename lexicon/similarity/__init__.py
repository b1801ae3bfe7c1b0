"""WordNet measures and nearest neighbours."""
