"""Writes entries in the formats of linked data and of wordnets."""

from collections.abc import Iterable
from typing import BinaryIO

import polars as pl
from pyoxigraph import RdfFormat, parse, serialize

from lexicon.rdf.about import About, header
from lexicon.rdf.syntax import NOT_XML
from lexicon.rdf.turtle import paragraphs, write_turtle
from lexicon.rdf.wn_lmf import write_wn_lmf

_SYNTAXES = {"ntriples": RdfFormat.N_TRIPLES, "jsonld": RdfFormat.JSON_LD, "rdfxml": RdfFormat.RDF_XML}


def export(batches: Iterable[pl.DataFrame], about: About, file: BinaryIO, format: str = "turtle") -> None:
    """Write entries as `turtle`, `wn-lmf` or one of the `_SYNTAXES`, holding one batch at a time."""
    if format in ("rdfxml", "wn-lmf"):
        batches = map(_fit_for_xml, batches)
    if format == "turtle":
        write_turtle(file, batches, about)
    elif format == "wn-lmf":
        write_wn_lmf(file, batches, about)
    else:
        texts = (header(about) + text for text in paragraphs(batches, about))
        quads = (quad for text in texts for quad in parse(text, RdfFormat.TURTLE, lenient=True))
        prefixes = {prefix: namespace for prefix, namespace in about.prefixes.items() if prefix}
        serialize(quads, file, _SYNTAXES[format], prefixes=prefixes)


def _fit_for_xml(batch: pl.DataFrame) -> pl.DataFrame:
    batch = batch.with_columns(pl.col(pl.String).exclude("key").str.replace_all(NOT_XML, "\ufffd"))
    if not isinstance(getattr(batch.schema.get("attestations"), "inner", None), pl.Struct):
        return batch
    fields = pl.field(["text", "document"]).cast(pl.String).str.replace_all(NOT_XML, "\ufffd")
    return batch.with_columns(pl.col("attestations").list.eval(pl.element().struct.with_fields(fields)))
