"""`export`: a lexicon in the format that another tool reads."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.extraction.nominals import with_nouns_only
from lexicon.files import check_output, replacing
from lexicon.text.tables import TABLE_SUFFIXES, table_bytes
from lexicon.views.catalogue import Catalogue
from lexicon.views.examples import quoted_examples
from lexicon.views.glossary import glossary
from lexicon.views.glossary_sheet import glossary_bytes
from lexicon.views.snapshot import Snapshot
from lexicon.views.tbx import EDITIONS, write_tbx
from lexicon.views.terms import term_senses
from lexicon.views.turtle import batches, built_turtle, quoter

SUFFIXES = {
    "turtle": ".ttl",
    "ntriples": ".nt",
    "jsonld": ".jsonld",
    "rdfxml": ".rdf",
    "wn-lmf": ".xml",
    "graphml": ".graphml",
    "tbx": ".tbx",
    "tbx-2008": ".tbx",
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


@dataclass(frozen=True)
class Selection:
    """What to write: the senses that pass `keep`, of the `top` terms or of all the entries."""

    keep: pl.Expr | None = None
    top: int | None = None
    quote: str | None = None
    all_columns: bool = False


def export(snapshot: Snapshot, output: str | Path | BinaryIO, format: str | None, wanted: Selection) -> None:
    """Write the entries that are wanted. A file is replaced whole, or not at all."""
    if not isinstance(output, str | Path):
        _write(snapshot, output, _named(format or "turtle"), wanted)
        return
    if snapshot.folder.needs(path := check_output(output, "lexicon's export")):
        raise InputError("the lexicon needs this file: export to another", path)
    format = _named(format or path.suffix or "turtle")
    with progress.task(f"Writing {path.name}"), replacing(path) as draft, draft.open("wb") as file:
        _write(snapshot, file, format, wanted)


def _named(typed: str) -> str:
    """The format that a name or suffix means: N-Triples, ntriples, nt and .nt are one."""
    plain = "".join(filter(str.isalnum, typed.lower()))
    for name, suffix in SUFFIXES.items():
        if plain in (name.replace("-", ""), suffix[1:]):
            return name
    choices = ", ".join(f"{name} ({suffix})" for name, suffix in SUFFIXES.items())
    raise InputError(f"{typed!r} names no format: choose from {choices}")


def _write(snapshot: Snapshot, file: BinaryIO, format: str, wanted: Selection) -> None:
    is_whole = wanted.keep is None and wanted.top is None
    is_as_built = is_whole and wanted.quote in (None, snapshot.manifest.settings.quote)
    if format == "turtle" and is_as_built and (turtle := built_turtle(snapshot)):
        with turtle.open("rb") as written:
            shutil.copyfileobj(written, file)
    elif format in EDITIONS:
        # A lexicon that was built from a list of terms has nothing else.
        are_all_terms = wanted.top is None and not snapshot.manifest.words
        senses = _senses(snapshot, wanted) if are_all_terms else _terms(snapshot, wanted)
        write_tbx(file, glossary(snapshot, senses, wanted.quote), snapshot.about, EDITIONS[format])
    elif SUFFIXES[format] in TABLE_SUFFIXES:
        if wanted.top is None or wanted.all_columns:
            file.write(table_bytes(_full_table(snapshot, wanted), format))
        else:
            file.write(glossary_bytes(glossary(snapshot, _terms(snapshot, wanted), wanted.quote), format))
    elif format == "graphml":
        from lexicon.graph.views import noun_network, senses_of, write_graphml

        entries = snapshot.entries() if wanted.top is None else _terms(snapshot, wanted).lazy()
        write_graphml(noun_network(senses_of(entries.filter(_kept(wanted)))), file)
    else:
        from lexicon.rdf.exports import export as export_rdf

        export_rdf(_batches(snapshot, wanted), snapshot.about, file, format)


def _kept(wanted: Selection) -> pl.Expr:
    return pl.lit(True) if wanted.keep is None else wanted.keep


def _senses(snapshot: Snapshot, wanted: Selection) -> pl.DataFrame:
    return Catalogue(snapshot).rows(_kept(wanted))


def _terms(snapshot: Snapshot, wanted: Selection) -> pl.DataFrame:
    return term_senses(Catalogue(snapshot), wanted.keep, wanted.top)


def _batches(snapshot: Snapshot, wanted: Selection) -> Iterable[pl.DataFrame]:
    if wanted.top is None:
        return batches(snapshot, wanted.keep, wanted.quote)
    terms = _terms(snapshot, wanted)
    keep = _kept(wanted) & pl.col("key").is_in(terms["key"].implode())
    found = list(batches(snapshot, keep, wanted.quote))
    if not found:
        return []
    # The triples have the termhood as built.
    senses = pl.concat(found)
    return [
        terms.select("key").unique(maintain_order=True).join(senses, on="key", maintain_order="left_right")
    ]


def _full_table(snapshot: Snapshot, wanted: Selection) -> pl.DataFrame:
    """Every column of each sense, and one attestation. With `top`, that is the glossary's example."""
    if wanted.top is None:
        entries = quoter(snapshot, wanted.keep, wanted.quote)(
            _senses(snapshot, wanted), snapshot.revision.moved
        )
        quoted_first = pl.element().sort_by(pl.element().struct["text"].is_null(), maintain_order=True)
        example = pl.col("attestations").list.eval(quoted_first).list.first().struct
        entries = entries.with_columns(
            example["text"].alias("attestation"), example.field("document", "line")
        )
    else:
        entries = _terms(snapshot, wanted)
        examples = quoted_examples(snapshot, entries["key"].unique(maintain_order=True), wanted.quote)
        entries = entries.join(
            examples.rename({"example": "attestation"}), on="key", how="left", maintain_order="left"
        )
    return with_nouns_only(entries).select(*_FIRST, pl.exclude(*_FIRST, "attestations"))
