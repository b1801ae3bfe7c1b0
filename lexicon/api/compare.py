"""`compare`: how the nominals of a corpus's subcorpora or years differ."""

from pathlib import Path

from lexicon.text.conditions import Where
from lexicon.text.dataframes import Table
from lexicon.text.results import gives_tables
from lexicon.views.comparison.comparison import Comparison, Question, comparison
from lexicon.views.plot_pages import check_page
from lexicon.views.snapshot import LexiconLike, snapshot_of


@gives_tables
def compare(
    lexicon: LexiconLike,
    by: str = "subcorpus",
    *,
    label: str = "relation",
    where: Where = None,
    measure: str = "share",
    top: int | None = 30,
    sample: Table | None = None,
    entry_labels: bool = False,
    output: str | Path | None = None,
) -> Comparison:
    """Count a label's tokens and types in each part of a corpus, and test the differences.

    Args:
        lexicon: A lexicon that was built from text, or its folder.
        by: `subcorpus` or `year`.
        label: What to count, such as `relation`, `phrase_type`, `frame`, `pattern`, `prep` or `entry`.
        where: The tokens to keep: a mapping such as `{"prep": "di"}`, texts such as `"year>=1990"`, or Polars
            expressions.
        measure: What the effect size and the test compare: the `share` of the tokens, or `per_million` words.
        top: The most values of the label. The others are counted together. None keeps all.
        sample: A random sample of tokens that you have labelled, to correct the estimates with.
        entry_labels: Give each token its entry's labels, with those from tables and decisions. By default the
            classifier labels every token, so that all parts are measured alike.
        output: An `.html` page for the plot.

    Returns:
        The counts, with their intervals and tests, examples, and each part's typical entries.

    Raises:
        InputError: The corpus has fewer than two parts, no nominal passes the filter, or the sample is not a
            random one of tokens.
    """
    asked = Question(
        by.lower(), label.lower(), where, measure.lower().replace("-", "_"), top, sample, entry_labels
    )
    if output is not None:
        check_page(output)
    found = comparison(snapshot_of(lexicon), asked)
    if output is not None:
        found.plot(output)
    return found
