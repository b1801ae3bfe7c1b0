"""A word's senses in 3D, as the paper draws them: the word amid its collocates, coloured by sense."""

from html import escape
from pathlib import Path
from typing import Any

import networkx
import numpy as np
import polars as pl

from lexicon.plots import colours, plain
from lexicon.views.plot_pages import write_page

_WORD, _GREY = -1, "#8a8f94"
_STYLE = """<style>
body { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); column-gap: 2rem }
body > h1, body > p { grid-column: 1 / -1 } aside { height: 85vh; overflow-y: auto }
h2 { margin: 1rem 0 .2rem; font-size: 1.1rem } aside p { font-size: .85rem }
li { display: grid; grid-template-columns: minmax(0, 1fr) auto minmax(0, 1fr); gap: .4em; font-size: .9rem }
li span { overflow: hidden; white-space: nowrap }
li span:first-child { display: flex; justify-content: flex-end }
ol { margin: 0; padding: 0 } @media (max-width: 50rem) { body { display: block } }
</style>"""


def sense_colours(senses: pl.DataFrame) -> list[str]:
    """The colour of each sense, in order."""
    return list(colours(map(str, senses["sense"])).values())


def figure(lemma: str, senses: pl.DataFrame, graph: networkx.Graph) -> dict[str, Any]:
    """The graph as Plotly's JSON. Each sense is a group in the legend, which switches it on and off."""
    at = _layout(graph)
    data = []
    for (number, label), colour in zip(
        senses.select("sense", "label").iter_rows(), sense_colours(senses), strict=True
    ):
        nodes = [node for node, sense in graph.nodes(data="sense") if sense == number]
        ratios = [graph.nodes[node]["ratio"] for node in nodes]
        labels = [plain(graph.nodes[node]["label"]) for node in nodes]
        group = {"legendgroup": str(number), "name": plain(f"{number}. {label}")}
        edges = [*graph.subgraph(nodes).edges, *((_WORD, node) for node in nodes[:3])]
        data.append(_lines(sorted(map(sorted, edges)), at, colour) | group)
        marks = {
            "hovertext": [
                f"{text}<br>log-likelihood {ratio}" for text, ratio in zip(labels, ratios, strict=True)
            ],
            "marker": {
                "color": colour,
                "size": [round(2 + 1.6 * float(np.log(ratio)), 1) for ratio in ratios],
            },
            "textfont": {"color": colour, "size": 12},
            "meta": number,
        }
        data.append(_points(nodes, labels, at) | marks | group)
    across = [edge for edge in graph.edges if graph.nodes[edge[0]]["sense"] != graph.nodes[edge[1]]["sense"]]
    data.append(_lines(across, at, _GREY))
    centre = {"marker": {"color": _GREY, "size": 12}, "textfont": {"size": 18}, "showlegend": False}
    data.append(_points([_WORD], [f"<b>{plain(lemma)}</b>"], at) | centre)
    hidden = {axis: {"visible": False} for axis in ("xaxis", "yaxis", "zaxis")}
    layout = {
        "scene": hidden | {"aspectmode": "cube", "camera": {"eye": {"x": 0.15, "y": -1.9, "z": 0.3}}},
        "margin": dict.fromkeys("lrtb", 0),
        "legend": {"orientation": "h", "y": 0, "yanchor": "bottom", "itemsizing": "constant"},
    }
    return {"data": data, "layout": layout}


def _layout(graph: networkx.Graph) -> dict[int, list[float]]:
    """Springs in 3D. Each sense's collocates also hang on an unseen hub, which ties them to the word."""
    springs = networkx.Graph()
    springs.add_node(_WORD)
    for node, sense in graph.nodes(data="sense"):
        springs.add_weighted_edges_from([(_WORD, _WORD - sense, 30), (_WORD - sense, node, 1)])
    for one, other in graph.edges:
        same_sense = graph.nodes[one]["sense"] == graph.nodes[other]["sense"]
        springs.add_edge(one, other, weight=0.15 if same_sense else 0.05)
    placed = networkx.spring_layout(springs, dim=3, k=0.45, seed=0, iterations=200)
    # The two widest directions face the camera.
    points = np.array(list(placed.values()))
    points = points @ np.linalg.svd(points - points.mean(axis=0))[2].T
    return dict(zip(placed, points[:, [0, 2, 1]].round(3).tolist(), strict=True))


def _points(nodes: list[int], labels: list[str], at: dict[int, list[float]]) -> dict[str, Any]:
    places = {axis: [at[node][place] for node in nodes] for place, axis in enumerate("xyz")}
    return {"type": "scatter3d", "mode": "markers+text", "text": labels, "hoverinfo": "text", **places}


def _lines(edges: list[Any], at: dict[int, list[float]], colour: str) -> dict[str, Any]:
    places = {
        axis: [value for one, other in edges for value in (at[one][place], at[other][place], None)]
        for place, axis in enumerate("xyz")
    }
    style = {"line": {"color": colour, "width": 2}, "opacity": 0.35, "hoverinfo": "skip", "showlegend": False}
    return {"type": "scatter3d", "mode": "lines", **places, **style}


def write_senses(
    path: Path, lemma: str, senses: pl.DataFrame, graph: networkx.Graph, lines: pl.DataFrame, extent: str
) -> None:
    """Write the graph, and beside it each sense with its `lines`. A sense also has its `remarks`."""
    sections = []
    for sense, colour in zip(senses.iter_rows(named=True), sense_colours(senses), strict=True):
        facts = [
            f"{sense['occurrences']:,} times",
            sense["supersense"],
            sense["synset"],
            sense["gloss"],
            *sense["remarks"],
        ]
        own = lines.filter(sense=sense["sense"]).select("left", "phrase", "right")
        items = [
            f"<li><span>{escape(left)}</span><b>{escape(word)}</b><span>{escape(right)}</span></li>"
            for left, word, right in own.iter_rows()
        ]
        heading = f'<h2 style="color: {colour}">{sense["sense"]}. {escape(sense["label"])}</h2>'
        sections.append(f"{heading}<p>{escape(' · '.join(filter(None, facts)))}</p><ol>{''.join(items)}</ol>")
    note = f"{extent}. Drag to turn the graph, and scroll to come closer."
    aside = f"{_STYLE}<aside>{''.join(sections)}</aside>"
    write_page(path, [figure(lemma, senses, graph)], title=f"The senses of {lemma}", note=note, markup=aside)
