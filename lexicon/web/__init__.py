"""The SPARQL endpoint, the JSON API and the explorer: a face over the public API."""
