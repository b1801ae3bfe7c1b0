"""The one format of weights, and the one way to run a network."""
