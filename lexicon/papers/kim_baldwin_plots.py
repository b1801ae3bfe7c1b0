"""The plots of Kim & Baldwin's experiments."""

import polars as pl

from lexicon.plots import Figure, colours, plain

_ALPHA = "α, the weight of the first noun"


def figures(results: pl.DataFrame) -> list[Figure]:
    """The paper's Table 7 and Figures 3 and 4, accuracy by k, and accuracy by α for each relation."""
    overall = results.filter(pl.col("relation").is_null(), pl.col("system") != "baseline")
    by_relation = results.drop_nulls("relation")
    return [
        _bars(overall.filter(experiment="measure"), results.filter(system="baseline")["accuracy"].item()),
        _lines(overall, "k", "system", "Accuracy by k", "k, the neighbours that vote"),
        _lines(overall, "training", "system", "The learning curve", "labelled nominals"),
        _lines(overall, "alpha", "system", "Accuracy by α", _ALPHA),
        _lines(by_relation.filter(system="paper"), "alpha", "relation", "Each relation by α: paper", _ALPHA),
        _lines(by_relation.filter(system="ours"), "alpha", "relation", "Each relation by α: ours", _ALPHA),
    ]


def _bars(results: pl.DataFrame, majority: float) -> Figure:
    figure = _figure("Accuracy by measure", "measure")
    for system, colour in colours(results["system"]).items():
        measures, accuracies = results.filter(system=system).select("measure", "accuracy")
        bar = {"type": "bar", "x": measures.to_list(), "y": accuracies.to_list(), "name": system}
        style = {"marker": {"color": colour}, "texttemplate": "%{y:.3f}", "textposition": "outside"}
        figure["data"].append(bar | style)
    line = {"x": results["measure"].gather([0, -1]).to_list(), "y": [majority] * 2, "name": "majority"}
    figure["data"].append(line | {"mode": "lines", "line": {"dash": "dash", "color": "#222", "width": 1}})
    return figure


def _lines(results: pl.DataFrame, experiment: str, series: str, title: str, axis: str) -> Figure:
    figure = _figure(title, axis)
    for name, colour in colours(results[series]).items():
        x, y = results.filter(pl.col(series) == name, experiment=experiment).select(experiment, "accuracy")
        line = {"x": x.to_list(), "y": y.to_list(), "name": plain(name)}
        figure["data"].append(line | {"mode": "lines+markers", "line": {"color": colour}})
    return figure


def _figure(title: str, axis: str) -> Figure:
    axes = {"xaxis": {"title": {"text": axis}}, "yaxis": {"title": {"text": "accuracy"}, "range": [0, 1]}}
    layout = {"title": {"text": title}, "height": 400, "margin": {"t": 60, "b": 50}, "hovermode": "x unified"}
    return {"data": [], "layout": layout | axes}
