"""The plot of a comparison."""

import polars as pl

from lexicon.plots import Figure, colours, plain


def comparison_figure(
    table: pl.DataFrame, examples: pl.DataFrame, by: str, label: str, measure: str
) -> Figure:
    """The estimates and intervals: a line for each value over the years, or dots for each subcorpus."""
    phrases = examples.group_by(by, label).agg(shown=pl.col("phrase").str.join(", "))
    table = table.join(phrases, on=[by, label], how="left", maintain_order="left")
    table = table.with_columns(pl.col("shown").fill_null(""))
    is_timeline = by == "year"
    series, along, up = (label, "x", "y") if is_timeline else (by, "y", "x")
    palette, data = colours(table[series]), []
    for (name,), rows in table.drop_nulls(measure).group_by(series, maintain_order=True):
        above, below = rows[f"{measure}_high"] - rows[measure], rows[measure] - rows[f"{measure}_low"]
        hints = [plain(f"{count:,} tokens: {shown}") for count, shown in rows["tokens", "shown"].rows()]
        data.append(
            {
                "name": plain(name),
                along: rows[by].to_list() if is_timeline else list(map(plain, rows[label])),
                up: rows[measure].to_list(),
                f"error_{up}": {"array": above.to_list(), "arrayminus": below.to_list(), "width": 0},
                "hovertext": hints,
                "mode": "lines+markers" if is_timeline else "markers",
                "orientation": "v" if is_timeline else "h",
                "marker": {"color": palette[name], "size": 9},
            }
        )
    return {"data": data, "layout": _layout(measure, len(table), is_timeline=is_timeline)}


def _layout(measure: str, cells: int, *, is_timeline: bool) -> Figure:
    title = "share of the tokens" if measure == "share" else "per million words"
    scale: Figure = {"title": {"text": title}, "rangemode": "tozero"}
    if measure == "share":
        scale["tickformat"] = ".0%"
    if is_timeline:
        return {"yaxis": scale, "xaxis": {"tickformat": "d"}}
    return {
        "xaxis": scale,
        "yaxis": {"type": "category", "autorange": "reversed", "automargin": True, "tickson": "boundaries"},
        "scattermode": "group",
        "scattergap": 0.3,
        "height": max(420, 160 + 18 * cells),
    }
