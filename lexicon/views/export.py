"""`export`: a lexicon in the format that another tool reads."""

import shutil
from pathlib import Path
from typing import BinaryIO

import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.files import check_output, replacing
from lexicon.text.tables import TABLE_SUFFIXES, table_bytes
from lexicon.views.catalogue import Catalogue
from lexicon.views.snapshot import Snapshot
from lexicon.views.turtle import batches, built_turtle, quoter

SUFFIXES = {
    "turtle": ".ttl",
    "ntriples": ".nt",
    "jsonld": ".jsonld",
    "rdfxml": ".rdf",
    "wn-lmf": ".xml",
    "graphml": ".graphml",
    "tsv": ".tsv",
    "csv": ".csv",
    "xlsx": ".xlsx",
}
_FIRST = (
    "phrase",
    "n1",
    "prep",
    "n2",
    "relation",
    "confidence",
    "source",
    "frequency",
    "documents",
    "log_dice",
)


def export(
    snapshot: Snapshot,
    output: str | Path | BinaryIO,
    format: str | None,
    keep: pl.Expr | None,
    quote: str | None,
) -> None:
    """Write the entries that pass `keep`. A file is replaced whole, or not at all."""
    if not isinstance(output, str | Path):
        _write(snapshot, output, _named(format or "turtle"), keep, quote)
        return
    if snapshot.folder.needs(path := check_output(output, "lexicon's export")):
        raise InputError("the lexicon needs this file: export to another", path)
    format = _named(format or path.suffix or "turtle")
    with progress.task(f"Writing {path.name}"), replacing(path) as draft, draft.open("wb") as file:
        _write(snapshot, file, format, keep, quote)


def _named(typed: str) -> str:
    """The format that a name or suffix means: N-Triples, ntriples, nt and .nt are one."""
    plain = "".join(filter(str.isalnum, typed.lower()))
    for name, suffix in SUFFIXES.items():
        if plain in (name.replace("-", ""), suffix[1:]):
            return name
    choices = ", ".join(f"{name} ({suffix})" for name, suffix in SUFFIXES.items())
    raise InputError(f"{typed!r} names no format: choose from {choices}")


def _write(snapshot: Snapshot, file: BinaryIO, format: str, keep: pl.Expr | None, quote: str | None) -> None:
    is_whole = keep is None and quote in (None, snapshot.manifest.settings.quote)
    if format == "turtle" and is_whole and (turtle := built_turtle(snapshot)):
        with turtle.open("rb") as written:
            shutil.copyfileobj(written, file)
    elif SUFFIXES[format] in TABLE_SUFFIXES:
        entries = quoter(snapshot, keep, quote)(
            Catalogue(snapshot).rows(pl.lit(True) if keep is None else keep)
        )
        quoted_first = pl.element().sort_by(pl.element().struct["text"].is_null(), maintain_order=True)
        example = pl.col("attestations").list.eval(quoted_first).list.first().struct
        columns = (*_FIRST, pl.exclude(*_FIRST, "attestations"), example["text"].alias("attestation"))
        file.write(table_bytes(entries.select(*columns, example.field("document", "line")), format))
    elif format == "graphml":
        from lexicon.graph.views import noun_network, senses_of, write_graphml

        write_graphml(
            noun_network(senses_of(snapshot.entries().filter(True if keep is None else keep))), file
        )
    else:
        from lexicon.rdf.exports import export as export_rdf

        export_rdf(batches(snapshot, keep, quote), snapshot.about, file, format)
