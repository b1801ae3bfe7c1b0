"""Turtle as Polars string expressions: one row gives one subject's statements.

A null object leaves its statement out, so a column that a row lacks needs no branch.
"""

from collections.abc import Mapping

import polars as pl

from lexicon.rdf.vocabulary import UNSAFE, percent_encoded

Text = pl.Expr | str

# XML cannot hold most control characters, even escaped.
NOT_XML = r"[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]"
_ESCAPES = {chr(code): f"\\u{code:04X}" for code in (*range(32), *range(127, 160), 0x2028, 0x2029)} | {
    "\\": "\\\\",
    '"': '\\"',
    "\n": "\\n",
    "\t": "\\t",
}


def joined(*parts: Text, separator: str = "", skip_nulls: bool = False) -> pl.Expr:
    """The parts end to end. A str is text here, never the name of a column."""
    expressions = [pl.lit(part) if isinstance(part, str) else part for part in parts]
    return pl.concat_str(expressions, separator=separator, ignore_nulls=skip_nulls)


def name(text: pl.Expr) -> pl.Expr:
    """Any text as the local part of a prefixed name: `vocabulary.local_name`, for a column."""
    return text.cast(pl.String).map_batches(_local_names, pl.String, is_elementwise=True)


def _local_names(texts: pl.Series) -> pl.Series:
    rows = texts.str.contains(rf"{UNSAFE}|^[-.]|\.$").arg_true()
    if rows.is_empty():
        return texts
    odd = texts[rows]
    if characters := odd.str.extract_all(UNSAFE).explode().drop_nulls().unique().to_list():
        odd = odd.str.replace_many(characters, [percent_encoded(character) for character in characters])
    return texts.clone().scatter(rows, odd.str.replace("^-", "%2D").str.replace_all(r"^\.|\.$", "%2E"))


def literal(text: pl.Expr, lang: str | None = None) -> pl.Expr:
    """Any text as a literal on one line."""
    return joined('"', text.cast(pl.String).str.replace_many(_ESCAPES), f'"@{lang}' if lang else '"')


def decimal(number: pl.Expr, places: int) -> pl.Expr:
    """A number as an xsd:decimal, which every parser keeps exactly."""
    return number.cast(pl.Float64).fill_nan(None).round(places).cast(pl.String)


def several(objects: pl.Expr) -> pl.Expr:
    """A list of terms as the objects of one predicate."""
    return pl.when(objects.list.len() > 0).then(objects.list.join(", "))


def block(subject: Text, kind: Text, statements: Mapping[str, Text], *, one_line: bool = False) -> pl.Expr:
    """A subject with its class, and the object of each predicate."""
    gap = " ; " if one_line else " ;\n    "
    said = [joined(f"{gap}{predicate} ", value) for predicate, value in statements.items()]
    return joined(subject, " a ", kind, *said, " .\n", skip_nulls=True)


def rendered(table: pl.DataFrame, text: pl.Expr) -> bytes:
    """The text of each row, with an empty line after it: a file can be cut there."""
    if table.is_empty():
        return b""
    return table.lazy().select(joined(text, "\n").str.join().cast(pl.Binary)).collect().item()
