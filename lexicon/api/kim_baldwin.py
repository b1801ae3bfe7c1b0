"""`kim-baldwin`: Kim & Baldwin's experiments, repeated on a labelled table."""

from pathlib import Path

import polars as pl

from lexicon.errors import InputError
from lexicon.papers.kim_baldwin import run_experiments
from lexicon.papers.rows import HELD_OUT, held_out, shuffled_rows
from lexicon.resources.languages import language
from lexicon.text.dataframes import Table
from lexicon.text.results import gives_tables
from lexicon.views.plot_pages import check_page, write_page

_MOST_TESTED = 2000


@gives_tables
def kim_baldwin(
    table: Table | None = None,
    *,
    test: Table | None = None,
    output: str | Path | None = None,
    lang: str = "it",
    encoding: str | None = None,
) -> pl.DataFrame:
    """Repeat Kim & Baldwin's experiments: the accuracy of k-NN by measure, by k, by training size and by α.

    Args:
        table: A file or DataFrame with the columns `phrase` and `relation`. By default, our model-labelled
            table.
        test: A labelled table to test on. By default a quarter of the rows are held out, and at most 2,000.
        output: An `.html` page for the plots.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each setting, with its accuracy.

    Raises:
        InputError: There are fewer than ten labelled nominals, or all of them are in `test`.
    """
    if output is not None:
        check_page(output)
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

        ours = results.filter(system="ours").row(0, named=True)
        note = (
            f"{len(train):,} labelled nominals, and {len(tested):,} to test on. Paper: Wu-Palmer, k = 1, "
            "α = 0.5, the nouns alone. Ours: {measure}, k = {k}, α = {alpha}, with the link.".format(**ours)
        )
        write_page(output, figures(results), title="Kim & Baldwin's experiments", note=note)
    return results
