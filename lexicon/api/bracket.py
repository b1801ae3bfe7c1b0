"""`bracket`: the tree of a long compound or of a chain, with a relation at each node."""

from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.models import Bracketer
from lexicon.extraction.patterns import collapsed
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.interpreter import Interpreter
from lexicon.text.dataframes import Phrases
from lexicon.text.phrase_tables import phrase_table
from lexicon.text.results import gives_tables
from lexicon.views.snapshot import LexiconLike, snapshot_and_language
from lexicon.views.trees import interpreted_nodes, trees_of

_ROWS_AT_ONCE = 20_000
_FOUND = pl.Schema(
    {"bracketing": pl.String, "confidence": pl.Float64, "relation": pl.String, "tree": pl.String}
)


@gives_tables
def bracket(
    phrases: Phrases,
    *,
    lang: str | None = None,
    lexicon: LexiconLike | None = None,
    method: str = "hybrid",
    model: str | Path | None = None,
    encoding: str | None = None,
) -> pl.DataFrame:
    """Give a long compound or a chain its tree, with a relation at each node.

    Args:
        phrases: One phrase, several, or a table with a `phrase` column: a file, or a Polars or pandas
            DataFrame.
        lang: The language's code. By default the lexicon's, or else `it`.
        lexicon: A lexicon or its folder, whose counts and corrected relations are used too.
        method: `hybrid`, `adjacency` or `dependency`.
        model: A model from `train`, which then names all the relations.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        A row for each phrase, in order. `bracketing` is `left` if the last noun is a constituent of the
        whole, and else `right`. `confidence` is the probability of that top split.

    Raises:
        InputError: The method is unknown, or `lang` is not the lexicon's language.

    >>> bracket("oil price increase", lang="en")["bracketing"].item()
    'left'
    """
    snapshot, settings = snapshot_and_language(lexicon, lang)
    build = snapshot.build if snapshot else None
    bracketer = Bracketer(settings, build.pairs() if build else None, method)
    if build and not model:
        interpreter = build.interpreter
    else:
        interpreter = Interpreter(settings, model=Path(model) if model else None)
    texts = phrase_table(phrases, encoding).select(collapsed(pl.col("phrase").cast(pl.String)).fill_null(""))
    corrected = snapshot.revision.rows if snapshot and not model else None
    parts = []
    with progress.task("Bracketing", len(texts)) as advance:
        for part in list(texts.iter_slices(_ROWS_AT_ONCE)) or [texts]:
            rows = parse_phrases(part, settings).with_row_index("node")
            found = _described(rows.filter(pl.col("error").is_null()), bracketer, interpreter, corrected)
            parts.append(rows.join(found, on="node", how="left", maintain_order="left"))
            advance(len(part))
    return pl.concat(parts).select("phrase", *_FOUND, "error")


def _described(
    nominals: pl.DataFrame, bracketer: Bracketer, interpreter: Interpreter, corrected: pl.DataFrame | None
) -> pl.DataFrame:
    """The columns of `_FOUND` for each `node`."""
    nodes = interpreted_nodes(nominals, bracketer, interpreter, corrected)
    tops = nodes.drop_nulls("node")
    long, left = pl.col("split").is_not_null(), pl.col("split") == pl.col("members").list.len() - 1
    return tops.select(
        "node",
        "relation",
        bracketing=pl.when(long & left).then(pl.lit("left")).when(long).then(pl.lit("right")),
        confidence="split_confidence",
        tree=pl.Series(list(map(str, trees_of(tops, nodes))), dtype=pl.String),
    )
