"""Plots as pages that need no network: each holds Plotly's script, and its figures as JSON."""

import json
from collections.abc import Iterable
from html import escape
from pathlib import Path

from lexicon.files import check_output, replacing
from lexicon.plots import Figure
from lexicon.resources.packages import package_data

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
<script>{script}</script>
<h1>{title}</h1>
<p>{note}</p>
{plots}{markup}
</body>
</html>
"""
_PLOT = """<div id="plot{place}" class="plotly-graph-div" style="height: {height}; width: {width}"></div>
<script>Plotly.newPlot("plot{place}", {figure})</script>"""
_CONFIG = {"displaylogo": False, "responsive": True, "showSendToCloud": False}


def plotly_script() -> Path:
    """The file of plotly.js. It is downloaded as data: Plotly's Python package would take 65 MB."""
    return package_data("plotly") / "plotly.min.js"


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
    script = plotly_script()
    template = json.loads((script.parent / "templates" / "plotly_white.json").read_bytes())
    plots = []
    for place, figure in enumerate(figures):
        layout = figure["layout"] | {"template": template}
        sides = {"height": "85vh", "width": "100%"}
        sides |= {side: f"{layout[side]}px" for side in sides if side in layout}
        text = json.dumps(figure | {"layout": layout, "config": _CONFIG}, separators=(",", ":"))
        # An escaped < cannot end the script element.
        plots.append(_PLOT.format(place=place, figure=text.replace("<", "\\u003c"), **sides))
    page = _PAGE.format(
        title=escape(title),
        note=escape(note),
        plots="\n".join(plots),
        markup=markup,
        script=script.read_text(encoding="utf-8"),
    )
    with replacing(check_page(path)) as draft:
        draft.write_text(page, encoding="utf-8")
