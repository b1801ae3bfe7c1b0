"""A lexicon's terms: the entries that it takes for terms of its corpus's field, best first."""

import shlex

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.examples import example_penalty
from lexicon.views.catalogue import Catalogue

COLUMNS = ("phrase", "forms", "termhood", "frequency", "relation", "example", "documents", "key")


def term_table(catalogue: Catalogue, top: int | None = None) -> pl.DataFrame:
    """The `COLUMNS` of the `top` terms, or of all. The example is for the user's own eyes, whatever may be quoted."""
    return term_rows(catalogue, top).with_columns(example=best_example()).select(COLUMNS)


def term_rows(catalogue: Catalogue, top: int | None = None) -> pl.DataFrame:
    """The first sense of the `top` terms, or of all.

    Raises:
        InputError: The lexicon has no text, or was built by a release that ranked no terms.
    """
    path = catalogue.snapshot.folder.path
    if top is not None and top < 1:
        raise InputError(f"the number of terms must be 1 or more, not {top}")
    if not catalogue.manifest.words:
        raise InputError(f"{path} was built from terms, and has no text to rank them by: add some with --add")
    if not catalogue.has_termhood:
        cure = f"`lexicon build --add -o {shlex.quote(str(path))} --patterns all` builds it again, with every shape"
        raise InputError(f"an earlier release built {path}, and ranked no terms: {cure}")
    return catalogue.terms(top).rows


def best_example() -> pl.Expr:
    """The text of a sense's best attestation."""
    texts = pl.col("attestations").list.eval(pl.element().struct["text"].drop_nulls())
    return texts.list.eval(
        pl.element().sort_by(example_penalty(pl.element()), maintain_order=True)
    ).list.first()
