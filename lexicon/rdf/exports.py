"""Writes entries in the formats of linked data and of wordnets."""

from collections.abc import Sequence
from itertools import chain
from typing import BinaryIO

import polars as pl
from pyoxigraph import RdfFormat, parse, serialize

from lexicon.rdf.about import Entries, header
from lexicon.rdf.syntax import NOT_XML
from lexicon.rdf.turtle import paragraphs, write_turtle
from lexicon.rdf.wn_lmf import write_wn_lmf

_SYNTAXES = {"ntriples": RdfFormat.N_TRIPLES, "jsonld": RdfFormat.JSON_LD, "rdfxml": RdfFormat.RDF_XML}


def export(lexicons: Sequence[Entries], file: BinaryIO, format: str = "turtle", joint: bytes = b"") -> None:
    """Write entries as `turtle`, `wn-lmf` or one of the `_SYNTAXES`, holding one batch at a time.

    `joint` is the Turtle that joins several lexicons.
    """
    if format in ("rdfxml", "wn-lmf"):
        lexicons = [(map(_fit_for_xml, batches), about) for batches, about in lexicons]
    if format == "turtle":
        for batches, about in lexicons:
            write_turtle(file, batches, about)
        file.write(joint)
    elif format == "wn-lmf":
        write_wn_lmf(file, lexicons)
    else:
        first = lexicons[0][1]
        texts = (header(about) + text for batches, about in lexicons for text in paragraphs(batches, about))
        documents = chain(texts, [header(first) + joint])
        quads = (quad for text in documents for quad in parse(text, RdfFormat.TURTLE, lenient=True))
        prefixes = {prefix: namespace for prefix, namespace in first.prefixes.items() if prefix}
        serialize(quads, file, _SYNTAXES[format], prefixes=prefixes)


def _fit_for_xml(batch: pl.DataFrame) -> pl.DataFrame:
    batch = batch.with_columns(pl.col(pl.String).exclude("key").str.replace_all(NOT_XML, "\ufffd"))
    if not isinstance(getattr(batch.schema.get("attestations"), "inner", None), pl.Struct):
        return batch
    fields = pl.field(["text", "document"]).cast(pl.String).str.replace_all(NOT_XML, "\ufffd")
    return batch.with_columns(pl.col("attestations").list.eval(pl.element().struct.with_fields(fields)))
