"""What the network of nouns shows: its hubs, its communities, and the way from one noun to another."""

from collections import Counter
from collections.abc import Iterable
from heapq import nlargest
from itertools import pairwise
from math import log10
from typing import Any

import networkx as nx
import polars as pl

from lexicon.errors import InputError

# The ties of each noun that communities are made of. The rest mostly lead to nouns that go with anything.
_TIES = 4
_NOUNS_NAMED, _EXAMPLES = 8, 2

Edge = dict[str, Any]


def hubs(network: nx.MultiDiGraph, limit: int) -> pl.DataFrame:
    """The nouns that occur in the most nominals."""

    def nominals(noun: str) -> int:
        # The degree counts a nominal twice if both its nouns are this one: figlio del figlio.
        return network.degree(noun) - network.number_of_edges(noun, noun)

    def row(noun: str) -> tuple[Any, ...]:
        edges = [edge for *_, edge in network.out_edges(noun, data=True)]
        edges += [edge for other, _, edge in network.in_edges(noun, data=True) if other != noun]
        partners = len(set(nx.all_neighbors(network, noun)))
        return noun, len(edges), network.out_degree(noun), network.in_degree(noun), partners, *_summary(edges)

    counts = dict.fromkeys(["nominals", "as_n1", "as_n2", "partners"], pl.Int64)
    schema = {"noun": pl.String, **counts, "relations": pl.String, "examples": pl.String}
    joined = (noun for noun, degree in network.degree if degree)
    return pl.DataFrame(map(row, nlargest(limit, joined, key=nominals)), schema, orient="row")


def communities(network: nx.MultiDiGraph) -> list[list[str]]:
    """Groups of nouns that combine with each other, by the Louvain method: largest first, and hubs first."""
    ties = _backbone(network)
    if not ties.number_of_edges():
        return []
    # Numbers, because the order of a set of words changes from run to run, and the result with it.
    nouns, numbered = list(ties), nx.convert_node_labels_to_integers(ties)
    # Plain modularity merges the small fields of a large network into groups that have no theme.
    resolution = max(log10(len(nouns)) - 1, 1)
    groups = nx.community.louvain_communities(numbered, resolution=resolution, threshold=1e-3, seed=0)
    strength = dict(numbered.degree(weight="weight"))
    ranked = [
        [nouns[place] for place in sorted(group, key=lambda place: (-strength[place], place))]
        for group in groups
    ]
    return sorted(ranked, key=lambda group: (-len(group), group[0]))


def describe_communities(network: nx.MultiDiGraph, groups: list[list[str]]) -> pl.DataFrame:
    """One row for each community, with its main nouns and the nominals inside it."""

    def row(number: int, group: list[str]) -> tuple[Any, ...]:
        inside = set(group)
        edges = [edge for _, other, edge in network.out_edges(group, data=True) if other in inside]
        return number, len(group), len(edges), ", ".join(group[:_NOUNS_NAMED]), *_summary(edges)

    schema = dict.fromkeys(["community", "size", "nominals"], pl.Int64)
    texts = dict.fromkeys(["nouns", "relations", "examples"], pl.String)
    rows = [row(number, group) for number, group in enumerate(groups, 1)]
    return pl.DataFrame(rows, {**schema, **texts}, orient="row")


def path(network: nx.MultiDiGraph, start: str, end: str) -> pl.DataFrame:
    """The fewest nominals that lead from one noun to another, and among such chains the best attested."""
    for noun in (start, end):
        if noun not in network:
            raise InputError(f"no nominal here has the noun {noun!r}")
    steps = nx.Graph()
    steps.add_nodes_from(network)
    for first, second, edge in sorted(network.edges(data=True), key=lambda found: found[2]["frequency"]):
        steps.add_edge(first, second, nominal=edge, weight=1 + 0.001 / edge["weight"])
    try:
        nouns = nx.shortest_path(steps, start, end, weight="weight")
    except nx.NetworkXNoPath:
        raise InputError(f"no chain of nominals leads from {start!r} to {end!r}") from None
    rows = [
        (*pair, *(steps.edges[pair]["nominal"][name] for name in ("label", "relation", "frequency")))
        for pair in pairwise(nouns)
    ]
    schema = {**dict.fromkeys(["from", "to", "phrase", "relation"], pl.String), "frequency": pl.Int64}
    return pl.DataFrame(rows, schema, orient="row")


def _backbone(network: nx.MultiDiGraph) -> nx.Graph:
    """Each noun's strongest ties, by local mutual information: those both frequent and particular."""
    schema = {"noun": pl.String, "other": pl.String, "count": pl.Int64}
    edges = pl.DataFrame(list(network.edges(data="frequency")), schema, orient="row")
    count = pl.col("count")
    edges = edges.filter(pl.col("noun") != pl.col("other")).with_columns(count.clip(1))
    ties = pl.concat([edges, edges.select(noun="other", other="noun", count=count)])
    ties = ties.group_by("noun", "other").sum().sort("noun", "other")
    expected = count.sum().over("noun") * count.sum().over("other") / count.sum()
    ties = ties.select("noun", "other", weight=(count * (count / expected).log()).round(6))
    strongest = pl.col("weight").rank("ordinal", descending=True).over("noun") <= _TIES
    found = nx.Graph()
    found.add_weighted_edges_from(ties.filter(strongest, pl.col("weight") > 0).iter_rows())
    return found


def _summary(edges: Iterable[Edge]) -> tuple[str, str]:
    """The commonest relations of some nominals, and the most frequent of them."""
    edges = list(edges)
    counts = Counter(edge["relation"] for edge in edges)
    shares = ", ".join(f"{relation} {count / len(edges):.0%}" for relation, count in counts.most_common(2))
    examples = nlargest(_EXAMPLES, edges, key=lambda edge: edge["frequency"])
    return shares, "; ".join(dict.fromkeys(edge["label"] for edge in examples))
