"""What every plot shares. A plot is Plotly's JSON, and `views/plot_pages.py` writes it as a page."""

from collections.abc import Iterable
from html import escape
from itertools import cycle
from typing import Any

# What `Plotly.newPlot` takes: the traces as `data`, and a `layout`.
Figure = dict[str, Any]

# Okabe & Ito's colours, which colour-blind readers can tell apart, and then Tol's.
_PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933"),
    *("#44aa99", "#aa4499", "#661100", "#117733", "#6699cc", "#cc6677", "#888888"),
)


def plain(text: object) -> str:
    """Text that Plotly shows as it is. It would read tags and links in a label.

    >>> plain("<b>d'oro</b>")
    "&lt;b&gt;d'oro&lt;/b&gt;"
    """
    return escape(str(text), quote=False)


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each distinct name, in the order given."""
    return dict(zip(dict.fromkeys(names), cycle(_PALETTE)))
