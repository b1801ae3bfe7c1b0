"""The plots of an evaluation."""

import numpy as np
import polars as pl

from lexicon.plots import Figure, plain

# ColorBrewer's blues, from light to dark.
_BLUES = [[0, "#f7fbff"], [0.25, "#c6dbef"], [0.5, "#6baed6"], [0.75, "#2171b5"], [1, "#08306b"]]


def confusion_figure(matrix: pl.DataFrame, rows: str, columns: str) -> Figure:
    """A confusion matrix, shaded by each cell's share of its row. `rows` and `columns` name the axes."""
    labels, counts = [plain(label) for label in matrix.columns[1:]], matrix[:, 1:].to_numpy()
    cells = {
        "type": "heatmap",
        "x": labels,
        "y": labels,
        "z": (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).round(3).tolist(),
        "text": [[str(count or "") for count in row] for row in counts],
        "texttemplate": "%{text}",
        "hovertemplate": "%{y} → %{x}: %{z:.0%} of the row<extra></extra>",
        "colorscale": _BLUES,
        "zmin": 0,
        "zmax": 1,
        "colorbar": {"title": {"text": "share of the row"}, "tickformat": ".0%"},
    }
    side = max(480, 200 + 28 * len(labels))
    layout = {
        "title": {"text": "Confusion"},
        "xaxis": {"title": {"text": plain(columns)}, "type": "category"},
        "yaxis": {"title": {"text": plain(rows)}, "type": "category", "autorange": "reversed"},
    }
    return {"data": [cells], "layout": layout | {"height": side, "width": side + 160}}


def calibration_figure(bands: pl.DataFrame) -> Figure:
    """Accuracy against confidence. A calibrated model keeps to the diagonal."""
    dashed = {"dash": "dash", "color": "#888"}
    ideal = {"x": [0, 1], "y": [0, 1], "mode": "lines", "line": dashed, "hoverinfo": "skip"}
    found = {
        "x": bands["confidence"].to_list(),
        "y": bands["accuracy"].to_list(),
        "text": bands["rows"].cast(pl.String).to_list(),
        "mode": "lines+markers+text",
        "textposition": "top left",
        "line": {"color": "#0072b2"},
        "hovertemplate": "%{text} rows: confidence %{x:.2f}, accuracy %{y:.2f}<extra></extra>",
    }
    layout = {
        "title": {"text": "Calibration, with the rows of each band"},
        "xaxis": {"title": {"text": "confidence"}},
        "yaxis": {"title": {"text": "accuracy"}},
    }
    return {"data": [ideal, found], "layout": layout | {"showlegend": False, "height": 480, "width": 640}}
