"""Reads the tables that we keep on disk. Polars alone would take the brackets of `tesi [2024]` for a glob."""

from pathlib import Path

import polars as pl


def read_arrow(file: Path) -> pl.DataFrame:
    """The table in an Arrow IPC file."""
    return pl.scan_ipc(file, glob=False).collect()
