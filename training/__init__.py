"""The scripts that make the shipped models. `recipes.toml` lists them, and docs/models.md explains."""
