"""`kim-baldwin`: Kim & Baldwin's experiments, repeated on a labelled table."""

from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.papers.kim_baldwin import run_experiments
from lexicon.papers.rows import HELD_OUT, held_out, shuffled_rows
from lexicon.resources.languages import language
from lexicon.text.dataframes import Table

_MOST_TESTED = 2000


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
        train, tested = held_out(train, min(int(HELD_OUT * len(train)), _MOST_TESTED))
    else:
        tested = shuffled_rows(test, language(lang), encoding)
        if (train := train.join(tested, on="triple", how="anti", maintain_order="left")).is_empty():
            raise InputError("every nominal to learn from is also in the test table")
    results = run_experiments(train, tested, language(lang))
    if output is not None:
        from lexicon.papers.kim_baldwin_plots import figures
        from lexicon.plots import write_page

        ours = results.filter(system="ours").row(0, named=True)
        note = (
            f"{len(train):,} labelled nominals, and {len(tested):,} to test on. Paper: Wu-Palmer, k = 1, "
            "α = 0.5, the nouns alone. Ours: {measure}, k = {k}, α = {alpha}, with the link.".format(**ours)
        )
        write_page(output, figures(results), title="Kim & Baldwin's experiments", note=note)
    return results
