"""What the package downloads, caches and ships: wordnets, vectors, models and each language's data."""
