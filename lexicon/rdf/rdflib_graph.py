"""A store, for those who work with rdflib."""

from oxrdflib import OxigraphStore
from pyoxigraph import Store
from rdflib.graph import DATASET_DEFAULT_GRAPH_ID, Graph

from lexicon.rdf.sparql import LocalSource


def as_graph(store: Store) -> Graph:
    """The store as an rdflib Graph, with our prefixes. Nothing is copied."""
    graph = Graph(OxigraphStore(store=store), identifier=DATASET_DEFAULT_GRAPH_ID, bind_namespaces="none")
    for prefix, namespace in LocalSource(store).prefixes.items():
        graph.bind(prefix, namespace)
    return graph
