"""A lexicon's terms: the entries that it takes for terms of its corpus's field, best first."""

import shlex

import polars as pl

from lexicon.errors import InputError
from lexicon.views.catalogue import Catalogue
from lexicon.views.examples import best_examples

COLUMNS = ("phrase", "forms", "termhood", "frequency", "relation", "example", "documents", "key", "variants")


def term_table(catalogue: Catalogue, top: int | None = None) -> pl.DataFrame:
    """The `COLUMNS` of the `top` terms, or of all. The example is not bound by the quoting rules."""
    terms = with_variants(catalogue, term_rows(catalogue, top)).with_columns(
        forms=pl.concat_str("forms", "variant_forms", separator="|", ignore_nulls=True),
        variants=pl.concat_list("variants", "acronyms").list.join("|").replace("", None),
    )
    examples = best_examples(catalogue.snapshot, terms["key"])
    return terms.join(examples, on="key", how="left", maintain_order="left").select(COLUMNS)


def with_variants(catalogue: Catalogue, terms: pl.DataFrame) -> pl.DataFrame:
    """The terms with lists of their `variants` and of the `acronyms` of all, and with the `variant_forms`."""
    links = catalogue.variants.filter(pl.col("preferred").is_in(terms["key"].implode()))
    senses = catalogue.rows(pl.col("key").is_in(links["key"].implode()) & (pl.col("sense") == 1))
    senses = senses.join(links, on="key").sort("frequency", "key", descending=[True, False])
    found = senses.group_by(key="preferred").agg(
        variants="phrase", acronyms="acronym", variant_forms=pl.col("forms").str.join("|").replace("", None)
    )
    acronyms = pl.concat_list("acronym", pl.col("acronyms").fill_null([]))
    return terms.join(found, on="key", how="left", maintain_order="left").with_columns(
        pl.col("variants").fill_null([]), acronyms=acronyms.list.drop_nulls().list.unique(maintain_order=True)
    )


def term_rows(catalogue: Catalogue, top: int | None = None) -> pl.DataFrame:
    """The first sense of the `top` terms, or of all."""
    _check_number(top)
    require_termhood(catalogue)
    return catalogue.terms(top).rows


def require_termhood(catalogue: Catalogue) -> None:
    """Raise `InputError` if the lexicon has no text, or was built by a release that ranked no terms."""
    path = catalogue.snapshot.folder.path
    if not catalogue.manifest.words:
        raise InputError(f"{path} was built from terms, and has no text to rank them by: add some with --add")
    if not catalogue.has_termhood:
        command = f"lexicon build --add -o {shlex.quote(str(path))} --patterns all"
        cure = f"`{command}` builds it again, with every shape"
        raise InputError(f"an earlier release built {path}, and ranked no terms: {cure}")


def term_senses(catalogue: Catalogue, keep: pl.Expr | None, top: int | None) -> pl.DataFrame:
    """The senses that pass `keep`, of the `top` terms that have such a sense, best first."""
    _check_number(top)
    ranked = term_rows(catalogue, top if keep is None else None).select("key", "termhood")
    senses = catalogue.rows(pl.col("key").is_in(ranked["key"].implode()) & (True if keep is None else keep))
    return _in_order_of(ranked.join(senses, on="key", how="semi", maintain_order="left")[:top], senses)


def _in_order_of(terms: pl.DataFrame, senses: pl.DataFrame) -> pl.DataFrame:
    """The senses of the terms, in the terms' order and with their termhood."""
    ranked = terms.select("key", "termhood").unique("key", maintain_order=True)
    found = ranked.join(senses.drop("termhood").sort("sense"), on="key", maintain_order="left_right")
    return found.select(senses.columns)


def _check_number(top: int | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"the number of terms must be 1 or more, not {top}")
