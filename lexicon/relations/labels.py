"""Reads a labelled table, as a spreadsheet saves it, into nominals with clean labels."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.keys import entry_key
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.inventories import inventory, inventory_files
from lexicon.relations.layers import LAYERS
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import SUPERSENSES
from lexicon.text.dataframes import Table, file_of
from lexicon.text.tables import LINE, read_table

EXCLUDED = "X"
MOST_RELATIONS = 200
_REQUIRED = ("phrase", "relation")
_CLOSED = {
    "order": ("TL", "LT"),
    "head": ("HM", "MH"),
    "supersense1": SUPERSENSES,
    "supersense2": SUPERSENSES,
}


def read_labelled(table: Table, lang: Language, *, encoding: str | None = None) -> pl.DataFrame:
    """The rows that have a relation other than `X`: nominals with `error`, `_line` and the table's layers.

    Letter case does not tell labels apart. They are spelt as in a shipped inventory, if they all belong
    to one, and otherwise as the table most often does.
    """
    file, rows = file_of(table), read_table(table, required=_REQUIRED, encoding=encoding)
    layers = [name for name in LAYERS if name in rows.columns]
    labels = pl.col(layers).cast(pl.String).str.normalize("NFC").str.replace_all(r"\s+", " ")
    rows = rows.select(
        *(name for name in ("phrase", "left", "right", LINE) if name in rows.columns),
        labels.str.strip_chars().replace("", None),
    )
    rows = rows.filter(pl.col("relation").str.to_uppercase() != EXCLUDED)
    if (count := rows["relation"].str.to_lowercase().n_unique()) > MOST_RELATIONS:
        raise InputError(f"`relation` has {count} different values, and the limit is {MOST_RELATIONS}", file)
    shipped = inventory_of(rows["relation"], lang)
    spellings = _CLOSED | ({"relation": inventory(shipped).codes} if shipped else {})
    rows = rows.with_columns(pl.col(name).str.to_lowercase() for name in layers if name != "relation")
    rows = rows.with_columns(_respelt(rows, name, spellings.get(name), file) for name in layers)
    return parse_phrases(rows, lang)


def inventory_of(relations: Iterable[str], lang: Language) -> str | None:
    """The shipped inventory that has all these codes, in any letter case. The language's own comes first."""
    used = {relation.lower() for relation in set(relations)}
    names = sorted(inventory_files(), key=lambda name: name != lang.inventory)
    return next((name for name in names if used <= {code.lower() for code in inventory(name).codes}), None)


def by_entry(labelled: pl.DataFrame) -> pl.DataFrame:
    """Each entry's commonest relation, with its layers. `confidence` is that relation's share of its rows."""
    layers = [name for name in LAYERS if name in labelled.columns]
    share = pl.len().over("key", "relation") / pl.len().over("key")
    rows = labelled.select(entry_key(), *layers)
    rows = rows.with_columns(confidence=share, source=pl.lit("user-labelled"))
    # Of labels that tie, the later is taken: it is the user's second thought.
    rows = rows.reverse().sort("confidence", descending=True, maintain_order=True)
    return rows.unique("key", keep="first").sort("key")


def _respelt(
    rows: pl.DataFrame, layer: str, allowed: Iterable[str] | None, file: str | Path | None
) -> pl.Series:
    """A layer's labels, spelt as in `allowed`. Where that is None, each gets its commonest spelling."""
    values = rows[layer]
    if allowed is None:
        counts = values.drop_nulls().value_counts().sort("count", layer, descending=[False, True])
        allowed = counts[layer].to_list()
    spellings = {value.lower(): value for value in allowed}
    found = values.str.to_lowercase().replace_strict(spellings, default=None, return_dtype=pl.String)
    for value, line in rows.filter(values.is_not_null() & found.is_null()).select(layer, LINE).head(1).rows():
        raise InputError(
            f"{value!r} is not a valid {layer.rstrip('12')}: write one of {', '.join(allowed)}", file, line
        )
    return found
