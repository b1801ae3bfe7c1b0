"""The plots of an evaluation."""

import numpy as np
import polars as pl
from plotly.graph_objects import Figure, Heatmap, Scatter

from lexicon.plots import plain


def confusion_figure(matrix: pl.DataFrame, rows: str, columns: str) -> Figure:
    """A confusion matrix, shaded by each cell's share of its row. `rows` and `columns` name the axes."""
    labels, counts = [plain(label) for label in matrix.columns[1:]], matrix[:, 1:].to_numpy()
    cells = Heatmap(
        x=labels,
        y=labels,
        z=(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).round(3).tolist(),
        text=[[str(count or "") for count in row] for row in counts],
        texttemplate="%{text}",
        hovertemplate="%{y} → %{x}: %{z:.0%} of the row<extra></extra>",
        colorscale="Blues",
        zmin=0,
        zmax=1,
        colorbar={"title": "share of the row", "tickformat": ".0%"},
    )
    side = max(480, 200 + 28 * len(labels))
    return Figure(cells).update_layout(
        title="Confusion",
        xaxis={"title": plain(columns), "type": "category"},
        yaxis={"title": plain(rows), "type": "category", "autorange": "reversed"},
        height=side,
        width=side + 160,
    )


def calibration_figure(bands: pl.DataFrame) -> Figure:
    """Accuracy against confidence. A calibrated model keeps to the diagonal."""
    ideal = Scatter(
        x=[0, 1], y=[0, 1], mode="lines", line={"dash": "dash", "color": "#888"}, hoverinfo="skip"
    )
    found = Scatter(
        x=bands["confidence"].to_list(),
        y=bands["accuracy"].to_list(),
        text=bands["rows"].to_list(),
        mode="lines+markers+text",
        textposition="top left",
        line_color="#0072b2",
        hovertemplate="%{text} rows: confidence %{x:.2f}, accuracy %{y:.2f}<extra></extra>",
    )
    return Figure([ideal, found]).update_layout(
        title="Calibration, with the rows of each band",
        xaxis_title="confidence",
        yaxis_title="accuracy",
        showlegend=False,
        height=480,
        width=640,
    )
