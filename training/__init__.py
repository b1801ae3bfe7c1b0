"""Scripts that remake the shipped weights. They need the `training` extra."""
