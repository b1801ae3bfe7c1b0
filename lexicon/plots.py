"""Plots as pages that need no network: each holds Plotly's script, from Plotly's own package."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from lexicon.files import check_output, replacing

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

# Okabe & Ito's colours, which colour-blind readers can tell apart, and then Tol's.
_PALETTE = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933"),
    *("#44aa99", "#aa4499", "#661100", "#117733", "#6699cc", "#cc6677", "#888888"),
)
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body {{ margin: 1rem 2rem; font: 16px/1.4 system-ui, sans-serif; color: #222; background: #fff }}
h1 {{ margin: 0; font-size: 1.4rem }} p {{ margin: .3rem 0; color: #555 }}</style>
</head>
<body>
<h1>{title}</h1>
<p>{note}</p>
{plots}{markup}
</body>
</html>
"""


def check_page(path: str | Path) -> Path:
    """The path, if a page can be written there."""
    return check_output(path, "page", ".html", ".htm")


def write_page(
    path: str | Path, figures: Iterable[Figure], *, title: str, note: str = "", markup: str = ""
) -> None:
    """Write figures one under another, as one HTML file. The same figures give the same bytes.

    A figure with no height of its own fills the window. Pass users' text in a figure through `plain`.
    `markup` is HTML to follow the figures, in which users' text is already escaped.
    """
    plots = [
        figure.update_layout(template="plotly_white").to_html(
            full_html=False,
            include_plotlyjs=place == 0,
            div_id=f"plot{place}",
            default_height="85vh",
            config={"displaylogo": False, "responsive": True, "showSendToCloud": False},
        )
        for place, figure in enumerate(figures)
    ]
    page = _PAGE.format(title=escape(title), note=escape(note), plots="\n".join(plots), markup=markup)
    with replacing(check_page(path)) as draft:
        draft.write_text(page, encoding="utf-8")


def plain(text: object) -> str:
    """Text that Plotly shows as it is. It would read tags and links in a label.

    >>> plain("<b>d'oro</b>")
    "&lt;b&gt;d'oro&lt;/b&gt;"
    """
    return escape(str(text), quote=False)


def colours(names: Iterable[str]) -> dict[str, str]:
    """A colour for each distinct name, in the order given."""
    return dict(zip(dict.fromkeys(names), cycle(_PALETTE)))
