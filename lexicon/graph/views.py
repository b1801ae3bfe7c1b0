"""A lexicon as NetworkX graphs. Each node has a `label`, and no attribute is None, so GraphML takes them."""

from collections.abc import Iterator
from typing import Any, BinaryIO

import networkx as nx
import polars as pl

from lexicon.extraction.keys import PARTS
from lexicon.extraction.nominals import of_head
from lexicon.rdf.sides import with_sides
from lexicon.rdf.syntax import NOT_XML
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import with_ancestors
from lexicon.terms.kinds import is_kind

_NOMINAL = ("relation", "confidence", "source", "frequency")


def senses_of(entries: pl.LazyFrame) -> pl.DataFrame:
    """What the graphs read of the entries, in order. A noun is one node in any letter case.

    N1 or N2 is null where that side is a code, or an adjective that stands for no noun.
    """
    kept = ("key", "sense", "phrase", "n1", "prep", "n2", *_NOMINAL, "^(supersense|synset)[12]$")
    found = with_sides(entries.select(*kept, "pattern", "adjective", *PARTS).collect()).select(kept)
    lemmas = pl.col("n1", "prep", "n2").str.to_lowercase()
    return found.with_columns(lemmas).cast({"frequency": pl.Int64}).sort("key", "sense")


def noun_network(senses: pl.DataFrame) -> nx.MultiDiGraph:
    """The nouns, with an edge from N1 to N2 for each sense of each nominal that has both."""
    uses = pl.concat(
        senses.select("frequency", noun=f"n{slot}", supersense=f"supersense{slot}") for slot in (1, 2)
    ).drop_nulls("noun")
    nouns = uses.group_by("noun").agg(pl.col("supersense").drop_nulls().mode().min(), pl.sum("frequency"))
    network = nx.MultiDiGraph()
    network.add_nodes_from(_records(nouns.sort("noun").with_columns(label="noun"), "noun"))
    edges = senses.drop_nulls(["n1", "n2"]).select(
        "n1",
        "n2",
        "prep",
        *_NOMINAL,
        id=pl.format("{}-{}", "key", "sense"),
        label="phrase",
        weight=1 + pl.col("frequency").clip(1).log(),
    )
    network.add_edges_from(_records(edges, "n1", "n2", "id"))
    return network


def synset_network(senses: pl.DataFrame) -> nx.DiGraph:
    """Each nominal points to the synsets of its nouns, and each synset to its hypernyms, up to the root."""
    network = _nominals(senses)
    meanings = pl.concat(
        senses.select("key", synset=f"synset{slot}", role=pl.lit(f"n{slot}")) for slot in (1, 2)
    )
    roles = meanings.drop_nulls().group_by("key", "synset", maintain_order=True)
    links = roles.agg(pl.col("role").unique(maintain_order=True).str.join(" "))
    _add_wordnet(network, links["synset"])
    network.add_edges_from(_records(links, "key", "synset"))
    return network


def kind_network(senses: pl.DataFrame, entries: pl.LazyFrame, lang: Language) -> nx.DiGraph:
    """Each nominal points to what it is a kind of: a shorter one, or its head's synset, and so to the root.

    A head with no synset is a node of the kind `noun`. `entries` has those that a filter left out too.
    """
    is_linked = is_kind(lang)
    above = {"kind_of": pl.col("kind_of"), "synset": of_head("synset{}", lang), "noun": of_head("n{}", lang)}
    links = entries.filter(sense=1).select(
        "key", "phrase", *_NOMINAL, **{name: pl.when(is_linked).then(value) for name, value in above.items()}
    )
    known = links.cast({"frequency": pl.Int64}).sort("key").collect()
    keys = set(senses["key"])
    shown = known.filter(pl.col("key").is_in(keys))
    while wider := set(shown["kind_of"].drop_nulls()) - keys:
        keys |= wider
        shown = known.filter(pl.col("key").is_in(keys))
    network, topmost = _nominals(shown), shown.filter(pl.col("kind_of").is_null())
    _add_wordnet(network, topmost["synset"].drop_nulls())
    nouns = topmost.filter(pl.col("synset").is_null()).select("noun", label="noun").drop_nulls()
    network.add_nodes_from(_records(nouns, "noun"), kind="noun")
    edges = shown.select("key", target=pl.coalesce(*above)).drop_nulls()
    network.add_edges_from(_records(edges, "key", "target"), role="hypernym")
    return network


def _add_wordnet(network: nx.DiGraph, ids: pl.Series) -> None:
    """Add these synsets, each pointing to its hypernyms, up to the root."""
    used = with_ancestors(ids)
    nodes = used.select("id", "gloss", "supersense", label=pl.col("lemmas").list.join(", "))
    network.add_nodes_from(_records(nodes, "id"), kind="synset")
    edges = used.select("id", "hypernyms").explode("hypernyms").drop_nulls()
    network.add_edges_from(edges.rows(), role="hypernym")


def neighbour_network(senses: pl.DataFrame, links: pl.DataFrame) -> nx.DiGraph:
    """Each nominal points to its nearest ones. `links` has `key`, `neighbour` and `similarity`."""
    network = _nominals(senses)
    # Layouts take a weight of 0 for no edge.
    edges = links.with_columns(weight=pl.col("similarity").clip(1e-4))
    network.add_edges_from(_records(edges, "key", "neighbour"))
    return network


def write_graphml(network: nx.Graph, file: BinaryIO) -> None:
    """Write GraphML, as a stream."""
    nx.write_graphml(network, file, prettyprint=False)


def _nominals(senses: pl.DataFrame) -> nx.DiGraph:
    network = nx.DiGraph()
    entries = senses.unique("key", keep="first", maintain_order=True)
    network.add_nodes_from(_records(entries.select("key", *_NOMINAL, label="phrase"), "key"), kind="nominal")
    return network


def _records(table: pl.DataFrame, *names: str) -> Iterator[tuple[Any, ...]]:
    """For each row, its values of `names` and then a dictionary of the rest."""
    table = table.with_columns(pl.col(pl.String).str.replace_all(NOT_XML, "\ufffd"))
    named, rest = table.select(names).iter_rows(), table.drop(names).iter_rows(named=True)
    for ends, row in zip(named, rest, strict=True):
        yield *ends, {name: value for name, value in row.items() if value is not None}
