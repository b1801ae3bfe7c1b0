"""NetworkX views and analyses."""
