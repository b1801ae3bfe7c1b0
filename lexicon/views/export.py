"""`export`: a lexicon in the format that another tool reads."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.extraction.nominals import with_nouns_only
from lexicon.files import check_output, replacing
from lexicon.text.tables import TABLE_SUFFIXES, table_bytes
from lexicon.views.catalogue import Catalogue, selected
from lexicon.views.collection import Collection, Member
from lexicon.views.examples import quoted_examples
from lexicon.views.glossary import glossary, translation_columns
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
_FIRST_COLUMNS = (
    *("phrase", "n1", "prep", "n2", "relation", "confidence", "source"),
    *("frequency", "documents", "log_dice"),
)


@dataclass(frozen=True)
class Selection:
    """What to write: the senses that pass the filters, of the `top` terms or of all the entries."""

    top: int | None = None
    quote: str | None = None
    all_columns: bool = False
    min_confidence: float = 0
    min_frequency: int = 0
    reviewed: bool = False

    def keep(self, snapshot: Snapshot) -> pl.Expr | None:
        """The filters, if there are any."""
        filters = self.min_confidence, self.min_frequency, self.reviewed
        return selected(snapshot, *filters) if any(filters) else None


def export(
    collection: Collection, output: str | Path | BinaryIO, format: str | None, wanted: Selection
) -> None:
    """Write the entries that are wanted. A file is replaced whole, or not at all."""
    if not isinstance(output, str | Path):
        write(collection, output, _format_named(format or "turtle"), wanted)
        return
    path = check_output(output, "lexicon's export")
    if any(snapshot.folder.needs(path) for snapshot in collection.snapshots):
        raise InputError("the lexicon needs this file: export to another", path)
    format = _format_named(format or path.suffix or "turtle")
    with progress.task(f"Writing {path.name}"), replacing(path) as draft, draft.open("wb") as file:
        write(collection, file, format, wanted)


def _format_named(typed: str) -> str:
    """The format that a name or suffix means: N-Triples, ntriples, nt and .nt are one."""
    plain = "".join(filter(str.isalnum, typed.lower()))
    for name, suffix in SUFFIXES.items():
        if plain in (name.replace("-", ""), suffix[1:]):
            return name
    choices = ", ".join(f"{name} ({suffix})" for name, suffix in SUFFIXES.items())
    raise InputError(f"{typed!r} names no format: choose from {choices}")


def write(collection: Collection, file: BinaryIO, format: str, wanted: Selection) -> None:
    """Write a format by its name. A glossary is the first lexicon's, with its translations in the others."""
    member, snapshot = collection.members[0], collection.snapshots[0]
    is_whole = wanted.keep(snapshot) is None and wanted.top is None
    quotes_as_built = wanted.quote in (None, snapshot.manifest.settings.quote)
    is_as_built = is_whole and collection.is_plain and quotes_as_built
    if format == "turtle" and is_as_built and (turtle := built_turtle(snapshot)):
        with turtle.open("rb") as written:
            shutil.copyfileobj(written, file)
    elif format in EDITIONS:
        # A lexicon that was built from a list of terms has nothing else.
        are_all_terms = wanted.top is None and not snapshot.manifest.words
        senses = _senses(snapshot, wanted) if are_all_terms else _terms(snapshot, wanted)
        about = replace(member.about, details={**member.about.details, **collection.details})
        write_tbx(file, glossary(member, senses, wanted.quote), about, EDITIONS[format])
    elif SUFFIXES[format] in TABLE_SUFFIXES:
        if wanted.top is None or wanted.all_columns:
            file.write(table_bytes(_joint_table(collection, wanted), format))
        else:
            file.write(glossary_bytes(glossary(member, _terms(snapshot, wanted), wanted.quote), format))
    elif format == "graphml":
        from lexicon.graph.views import noun_network, senses_of, write_graphml

        if len(collection.members) > 1:
            raise InputError("GraphML holds the nouns of one lexicon: export each by itself")
        entries = snapshot.entries() if wanted.top is None else _terms(snapshot, wanted).lazy()
        write_graphml(noun_network(senses_of(entries.filter(_kept(snapshot, wanted)))), file)
    else:
        _write_triples(collection, file, format, wanted, is_whole=is_whole)


def _write_triples(
    collection: Collection, file: BinaryIO, format: str, wanted: Selection, *, is_whole: bool
) -> None:
    from lexicon.rdf.exports import export as export_rdf

    keys = None if is_whole else [_keys(snapshot, wanted) for snapshot in collection.snapshots]
    lexicons = [
        (member.in_graph(_batches(member.snapshot, wanted, keys[place] if keys else None)), member.about)
        for place, member in enumerate(collection.members)
    ]
    export_rdf(lexicons, file, format, collection.joint_turtle(keys))


def _kept(snapshot: Snapshot, wanted: Selection) -> pl.Expr:
    return pl.lit(True) if (keep := wanted.keep(snapshot)) is None else keep


def _senses(snapshot: Snapshot, wanted: Selection) -> pl.DataFrame:
    return Catalogue(snapshot).rows(_kept(snapshot, wanted))


def _terms(snapshot: Snapshot, wanted: Selection) -> pl.DataFrame:
    return term_senses(Catalogue(snapshot), wanted.keep(snapshot), wanted.top)


def _keys(snapshot: Snapshot, wanted: Selection) -> pl.Series:
    """The entries that get triples. The `top` terms come in order, and then their variants."""
    passing = snapshot.entries().filter(_kept(snapshot, wanted)).select("key").collect()["key"]
    if wanted.top is None:
        return passing
    terms = _terms(snapshot, wanted)["key"].unique(maintain_order=True)
    variants = Catalogue(snapshot).variants.filter(pl.col("preferred").is_in(terms.implode()))["key"]
    return pl.concat([terms, variants.filter(variants.is_in(passing.implode())).sort()])


def _batches(snapshot: Snapshot, wanted: Selection, keys: pl.Series | None) -> Iterable[pl.DataFrame]:
    if wanted.top is None or keys is None:
        return batches(snapshot, wanted.keep(snapshot), wanted.quote)
    keep = _kept(snapshot, wanted) & pl.col("key").is_in(keys.implode())
    found = list(batches(snapshot, keep, wanted.quote))
    # The triples have the termhood as built.
    return [keys.to_frame().join(pl.concat(found), on="key", maintain_order="left_right")] if found else []


def _joint_table(collection: Collection, wanted: Selection) -> pl.DataFrame:
    """With several lexicons, each row has its `lang` and its translations."""
    if len(collection.members) == 1:
        return _full_table(collection.members[0], wanted)
    tables = ((member, _full_table(member, wanted)) for member in collection.members)
    return pl.concat(
        (
            table.with_columns(lang=pl.lit(member.about.lang), **translation_columns(member, table["key"]))
            for member, table in tables
        ),
        how="diagonal_relaxed",
    )


def _full_table(member: Member, wanted: Selection) -> pl.DataFrame:
    """Every column of each sense, and one attestation. With `top`, that is the glossary's example."""
    snapshot = member.snapshot
    if wanted.top is None:
        quoted = quoter(snapshot, wanted.keep(snapshot), wanted.quote)
        entries = quoted(member.settled(_senses(snapshot, wanted)), snapshot.revision.moved)
        quoted_first = pl.element().sort_by(pl.element().struct["text"].is_null(), maintain_order=True)
        example = pl.col("attestations").list.eval(quoted_first).list.first().struct
        entries = entries.with_columns(
            example["text"].alias("attestation"), example.field("document", "line")
        )
    else:
        entries = member.settled(_terms(snapshot, wanted))
        examples = quoted_examples(snapshot, entries["key"].unique(maintain_order=True), wanted.quote)
        entries = entries.join(
            examples.rename({"example": "attestation"}), on="key", how="left", maintain_order="left"
        )
    return with_nouns_only(entries).select(*_FIRST_COLUMNS, pl.exclude(*_FIRST_COLUMNS, "attestations"))
