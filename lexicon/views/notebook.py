"""How a notebook shows an entry, a lexicon and an annotated text. A notebook has none of our style sheets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexicon.errors import counted
from lexicon.plots import colours
from lexicon.views.marked_text import marked_pieces

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=StrictUndefined,
)
_TEMPLATES.filters.update(counted=counted, percent="{:.0%}".format)


def notebook_html(macro: str, *values: object) -> str:
    """One of the macros of `notebook.html`. Its dollar signs would open a formula in Jupyter."""
    parts: Any = _TEMPLATES.get_template("notebook.html").module
    return f'<div class="tex2jax_ignore mathjax_ignore">{getattr(parts, macro)(*values)}</div>'


def annotations_html(texts: Sequence[str], annotations: pl.DataFrame) -> str:
    """The first texts with their nominals marked, and how many nominals are not shown."""
    marked = [
        list(marked_pieces(text, annotations.filter(document=number))) for number, text in enumerate(texts)
    ]
    shown = sum(len(piece.ending) for pieces in marked for piece in pieces)
    return notebook_html(
        "texts", marked, colours(annotations["relation"].unique().sort()), len(annotations) - shown
    )
