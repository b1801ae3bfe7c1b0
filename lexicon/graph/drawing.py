"""Draws a network with Plotly. The legend switches each relation on and off."""

from collections import defaultdict
from math import sqrt
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from lexicon.plots import Figure, colours, plain

_GREY, _INK = "#c4c8cc", "#4a5560"
_ASPECT = 1.8
# Beside a connected component of this many nodes, those of less than a fifth as many are not drawn.
_LARGE_COMPONENT = 50
# The size of a label's letter, and of its line, as a share of the drawing's height.
_LETTER, _LINE = 0.009, 0.019
_DETAILS = ("relation", "confidence", "source", "frequency", "supersense", "gloss")

Positions = dict[str, NDArray[np.float64]]


def draw(network: nx.Graph) -> Figure:
    """The network, with each node and edge that has a relation in that relation's colour."""
    at = _layout(nx.Graph(network.to_undirected(as_view=True)))
    edges, nodes = defaultdict(list), defaultdict(list)
    for first, second, edge in network.edges(data=True):
        edges[edge.get("relation", "")].append((at[first], at[second], edge))
    for node, relation in network.nodes(data="relation", default=""):
        nodes[relation].append(node)
    palette = colours(sorted({*edges, *nodes} - {""}))
    traces, labelled = [], _labelled(network, at)
    for relation, group in sorted(edges.items()):
        x, y = zip(*(point for start, end, _ in group for point in (start, end, (None, None))), strict=True)
        line = {"color": palette.get(relation, _GREY), "width": 1.3}
        lines = {"x": x, "y": y, "mode": "lines", "line": line, "hoverinfo": "skip"}
        traces.append(lines | _legend(relation))
        if relation:
            traces.append(_legend(relation) | _midpoints(group, palette[relation]))
    for relation, names in sorted(nodes.items()):
        marks = {
            "x": [at[node][0] for node in names],
            "y": [at[node][1] for node in names],
            "mode": "markers+text",
            "text": [plain(_short(network.nodes[node])) if node in labelled else "" for node in names],
            "textposition": "top center",
            "textfont": {"size": 11, "color": "#111"},
            "hovertext": [_hover(network.nodes[node]) for node in names],
            "hoverinfo": "text",
            "marker": {
                "size": [4 + 2 * sqrt(network.degree(node)) for node in names],
                "color": palette.get(relation, _INK),
            },
        }
        traces.append(marks | _legend(relation))
    hidden, margin = {"visible": False}, {"l": 0, "r": 0, "t": 35, "b": 0}
    layout = {"xaxis": hidden, "yaxis": hidden, "margin": margin, "hovermode": "closest"}
    return {"data": traces, "layout": layout}


def main_part(network: nx.DiGraph) -> nx.DiGraph:
    """The network without its small components, if another is so large that they would only be clutter."""
    parts = list(nx.weakly_connected_components(network))
    if max(map(len, parts)) < _LARGE_COMPONENT:
        return network
    kept = network.copy()
    kept.remove_nodes_from(node for part in parts if len(part) < _LARGE_COMPONENT / 5 for node in part)
    return kept


def _legend(relation: str) -> dict[str, Any]:
    return {"name": plain(relation), "legendgroup": relation, "showlegend": bool(relation)}


def _midpoints(edges: list[tuple[NDArray, NDArray, dict[str, Any]]], colour: str) -> dict[str, Any]:
    """Plotly shows a note only at a point, so each edge gets one. Parallel edges share it."""
    notes = defaultdict(list)
    for start, end, edge in edges:
        notes[tuple((start + end) / 2)].append(_hover(edge))
    x, y = zip(*notes, strict=True)
    texts = ["<br>".join(found) for found in notes.values()]
    points = {"x": x, "y": y, "mode": "markers", "marker": {"size": 3, "color": colour}}
    return points | {"hovertext": texts, "hoverinfo": "text", "showlegend": False}


def _short(item: dict[str, Any]) -> str:
    return item["label"].partition(",")[0]


def _hover(item: dict[str, Any]) -> str:
    details = (f"{name}: {plain(str(item[name])[:90])}" for name in _DETAILS if name in item)
    return "<br>".join([f"<b>{plain(item['label'])}</b>", *details])


def _layout(network: nx.Graph) -> Positions:
    """Each connected part is laid out alone, in a square that grows with it. The squares fill columns."""
    parts = sorted(map(sorted, nx.connected_components(network)), key=lambda part: (-len(part), part))
    sides = [sqrt(len(part)) for part in parts]
    height = max(*sides, sqrt(len(network) / _ASPECT))
    at: Positions = {}
    left = top = width = 0.0
    for part, side in zip(parts, sides, strict=True):
        if top + side > height * 1.05:
            left, top, width = left + width, 0, 0
        piece = nx.Graph()
        piece.add_nodes_from(part)
        piece.add_edges_from(network.edges(part))
        placed = nx.kamada_kawai_layout(piece, weight=None, scale=side / 2 - 0.35)
        at |= {node: point + np.array([left + side / 2, -top - side / 2]) for node, point in placed.items()}
        top, width = top + side, max(width, side)
    points = np.array(list(at.values()))
    low, extent = points.min(axis=0), np.maximum(np.ptp(points, axis=0), 1e-9)
    return {node: ((point - low) / extent * [_ASPECT, 1]).round(4) for node, point in at.items()}


def _labelled(network: nx.Graph, at: Positions) -> set[str]:
    """The nodes whose labels have room, best connected first. The others show theirs under the pointer."""
    chosen: dict[str, float] = {}
    for node in sorted(network, key=network.degree, reverse=True):
        half = len(_short(network.nodes[node])) * _LETTER / 2
        gaps = ((abs(at[node] - at[other]), size) for other, size in chosen.items())
        if all(across > half + size or up > _LINE for (across, up), size in gaps):
            chosen[node] = half
    return set(chosen)
