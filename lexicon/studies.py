"""What a labelled table teaches: readable rules, and Kim & Baldwin's experiments."""

import warnings
import zlib
from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations.labels import read_labelled
from lexicon.relations.rules import learn_rules
from lexicon.resources.languages import Language, language
from lexicon.similarity.experiments import run_experiments
from lexicon.text.dataframes import Table, file_of
from lexicon.text.tables import LINE

_FEWEST = 10
_HELD_OUT, _MOST_TESTED = 0.25, 2000


def rules(
    table: Table | None = None,
    *,
    min_precision: float = 0.75,
    conditions: int = 3,
    verbnet: bool = False,
    lang: str = "it",
    encoding: str | None = None,
) -> pl.DataFrame:
    """Rules such as "N2 is a substance, the preposition is di" → OP, from a labelled table or from ours.

    They are learned from three quarters of the rows, and `precision` is measured on the rest. With `verbnet`,
    a condition may name the VerbNet class of a verb that a noun is related to.
    """
    nominals = shuffled_rows(table, language(lang), encoding)
    train, test = _split(nominals, int(_HELD_OUT * len(nominals)))
    return learn_rules(
        train, test, language(lang), min_precision=min_precision, conditions=conditions, verbnet=verbnet
    )


def kim_baldwin(
    table: Table | None = None,
    *,
    test: Table | None = None,
    output: str | Path | None = None,
    lang: str = "it",
    encoding: str | None = None,
) -> pl.DataFrame:
    """The accuracy of k-NN by measure, by k, by the size of the table and by α. `output` gets the plots.

    With no `test` table, a quarter of the rows are held out, and at most 2,000.
    """
    if output is not None and Path(output).suffix.lower() != ".html":
        raise InputError("a page's name must end in .html", output)
    train = shuffled_rows(table, language(lang), encoding)
    if test is None:
        train, tested = _split(train, min(int(_HELD_OUT * len(train)), _MOST_TESTED))
    else:
        tested = shuffled_rows(test, language(lang), encoding)
        if (train := train.join(tested, on="triple", how="anti", maintain_order="left")).is_empty():
            raise InputError("every nominal to learn from is also in the test table")
    results = run_experiments(train, tested, language(lang))
    if output is not None:
        from lexicon.plots import write_page
        from lexicon.similarity.curves import figures

        ours = results.filter(system="ours").row(0, named=True)
        note = (
            f"{len(train):,} labelled nominals, and {len(tested):,} to test on. Paper: Wu-Palmer, k = 1, "
            "α = 0.5, the nouns alone. Ours: {measure}, k = {k}, α = {alpha}, with the link.".format(**ours)
        )
        write_page(output, figures(results), title="Kim & Baldwin's experiments", note=note)
    return results


def shuffled_rows(table: Table | None, lang: Language, encoding: str | None) -> pl.DataFrame:
    """A table's labelled nominals in a fixed, arbitrary order, each with its `triple` of lemmas."""
    nominals = labelled_nominals(lang) if table is None else _read(table, lang, encoding)
    if len(nominals) < _FEWEST:
        raise InputError(
            f"at least {_FEWEST} labelled nominals are needed, and there are {len(nominals)}", file_of(table)
        )
    triples = nominals.select(triple=pl.concat_str("n1", "prep", "n2", separator=" ", ignore_nulls=True))
    order = pl.Series([zlib.crc32(triple.encode()) for triple in triples["triple"]])
    return nominals.hstack(triples).sort(order, "triple", "phrase", "relation")


def _read(table: Table, lang: Language, encoding: str | None) -> pl.DataFrame:
    rows = read_labelled(table, lang, encoding=encoding)
    if faults := rows.drop_nulls("error").select("phrase", "error", LINE).rows():
        phrase, error, line = faults[0]
        first = InputError(f"{phrase!r} is no nominal: {error}", file_of(table), line)
        warnings.warn(f"{first}. Such rows are left out: {len(faults)} in all", stacklevel=4)
    return rows.filter(pl.col("error").is_null())


def _split(nominals: pl.DataFrame, size: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows to learn from, and about `size` others, whose lemmas never stand together in the first."""
    held = pl.col("triple").is_in(nominals["triple"].head(size).implode())
    if (train := nominals.filter(~held)).is_empty():
        raise InputError("the table needs more than one distinct nominal")
    return train, nominals.filter(held)
