"""Reads a lexicon's triples into the tables that the views are made of.

Each property is read in one sweep of the store, and Polars joins them: Oxigraph would seek for each row.
"""

from urllib.parse import unquote

import polars as pl
from pyoxigraph import QueryResultsFormat, QuerySolutions, Store

from lexicon import progress
from lexicon.rdf.vocabulary import PREFIXES

# For each column of a sense: where to start, and the properties that lead from there to its value.
_SENSES = {
    "phrase": ("entry", "rdfs:label"),
    "n1": ("meaning1", "^ontolex:sense", "nl:lemma"),
    "prep": ("entry", "nl:preposition", "nl:lemma"),
    "n2": ("meaning2", "^ontolex:sense", "nl:lemma"),
    "relation": ("node", "nl:relation", "skos:notation"),
    "confidence": ("node", "nl:confidence"),
    "source": ("node", "prov:wasAttributedTo", "skos:notation"),
    "frequency": ("entry", "frac:frequency", "count"),
    "sense": ("node", "nl:rank"),
    "supersense1": ("meaning1", "nl:supersense", "skos:notation"),
    "supersense2": ("meaning2", "nl:supersense", "skos:notation"),
    "synset1": ("meaning1", "ontolex:isLexicalizedSenseOf", "skos:notation"),
    "synset2": ("meaning2", "ontolex:isLexicalizedSenseOf", "skos:notation"),
}
# `rdf:value` also holds the text of every attestation, which is not needed.
_PATTERNS = {"count": "?s a frac:Frequency ; rdf:value ?o"}


class Triples:
    """A store, each of whose properties is read when first needed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[str, pl.DataFrame] = {}

    def senses(self) -> pl.DataFrame:
        """One row for each sense of each entry, in order, with the columns that entries have for the same."""
        found = self._pairs("nl:n1Sense").select(node="s", meaning1="o")
        with progress.task("Reading the graph", len(_SENSES) + 1) as advance:
            found = found.with_columns(
                entry=self._follow(found["node"], "^ontolex:sense"),
                meaning2=self._follow(found["node"], "nl:n2Sense"),
            )
            advance(1)
            for name, (start, *path) in _SENSES.items():
                found = found.with_columns(self._follow(found[start], *path).alias(name))
                advance(1)
        keys = pl.Series("key", [unquote(iri.rpartition("/")[2]) for iri in found["entry"]], pl.String)
        found = found.select(keys, *_SENSES).cast(
            {"confidence": pl.Float64, "frequency": pl.Int64, "sense": pl.Int64}
        )
        return found.with_columns(pl.col("sense").fill_null(1)).sort("key", "sense")

    def synsets(self) -> pl.DataFrame:
        """Each `synset`, with its English `label`, its `gloss` and its `supersense`."""
        defined = self._pairs("wn:ili")["s"]
        paths = {
            "synset": ["skos:notation"],
            "label": ["skos:prefLabel"],
            "gloss": ["skos:definition"],
            "supersense": ["nl:supersense", "skos:notation"],
        }
        return pl.DataFrame({name: self._follow(defined, *path) for name, path in paths.items()}).sort(
            "synset"
        )

    def hypernyms(self) -> pl.DataFrame:
        """Each `synset` with each `hypernym`."""
        below, above = (self._follow(ends, "skos:notation") for ends in self._pairs("wn:hypernym"))
        return pl.DataFrame({"synset": below, "hypernym": above}).sort(pl.all())

    def _follow(self, nodes: pl.Series, *path: str) -> pl.Series:
        """The value at the end of a path from each node, or null. `^` goes against a property."""
        for step in path:
            pairs = self._pairs(step.removeprefix("^"))
            pairs = pairs.select(s="o", o="s") if step.startswith("^") else pairs
            nodes = nodes.to_frame("s").join(pairs.unique("s"), on="s", how="left", maintain_order="left")[
                "o"
            ]
        return nodes

    def _pairs(self, name: str) -> pl.DataFrame:
        if name not in self._read:
            pattern = _PATTERNS.get(name, f"?s {name} ?o")
            answer = self._store.query(f"SELECT ?s ?o {{ {pattern} }}", prefixes=PREFIXES)
            assert isinstance(answer, QuerySolutions)
            self._read[name] = pl.read_csv(
                answer.serialize(format=QueryResultsFormat.CSV) or b"", infer_schema=False
            )
        return self._read[name]
