"""`bracket`: the tree of a long compound or of a chain, with a relation at each node."""

from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.bracketing.chains import pairs_of, read_chains
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.trees import Tree
from lexicon.extraction.keys import entry_key
from lexicon.extraction.patterns import collapsed
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.languages import Language
from lexicon.text.dataframes import Phrases
from lexicon.text.phrase_tables import phrase_table
from lexicon.views.snapshot import LexiconLike, snapshot_and_language

_ROWS_AT_ONCE = 20_000
_FOUND = pl.Schema(
    {"bracketing": pl.String, "confidence": pl.Float64, "relation": pl.String, "tree": pl.String}
)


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
    interpreter = (
        build.interpreter
        if build and not model
        else Interpreter(settings, model=Path(model) if model else None)
    )
    texts = phrase_table(phrases, encoding).select(collapsed(pl.col("phrase").cast(pl.String)).fill_null(""))
    corrected = snapshot.revision.rows if snapshot and not model else None
    parts = []
    with progress.task("Bracketing", len(texts)) as advance:
        for part in list(texts.iter_slices(_ROWS_AT_ONCE)) or [texts]:
            chains, errors = read_chains(part["phrase"], settings)
            found = _described(chains, _nodes(chains, bracketer), interpreter, corrected)
            rows = part.with_row_index("chain").cast({"chain": pl.Int32})
            parts.append(rows.join(found, on="chain", how="left", maintain_order="left").with_columns(errors))
            advance(len(part))
    return pl.concat(parts).select("phrase", *_FOUND, "error")


def _nodes(chains: pl.DataFrame, bracketer: Bracketer) -> pl.DataFrame:
    """The spans of each chain's tree, from the top down. A part is bracketed as it would be on its own."""
    first, size, split = pl.col("first"), pl.col("size"), pl.col("split")
    rows = chains.with_row_index("first").group_by("chain", maintain_order=True)
    spans = rows.agg(first.first().cast(pl.Int64), size=pl.len().cast(pl.Int64))
    levels = [bracketer.splits(chains, spans)]
    while len(levels[-1]):
        halves = (
            levels[-1].select("chain", first=at, size=nouns)
            for at, nouns in ((first, split), (first + split, size - split))
        )
        levels.append(bracketer.splits(chains, pl.concat(halves).filter(size > 1)))
    return pl.concat(levels)


def _keys(chains: pl.DataFrame, nodes: pl.DataFrame, pairs: pl.DataFrame, lang: Language) -> pl.Series:
    """The entry that each node is: a long compound, or else the nominal of its two heads."""
    pieces = chains["piece"].to_list()
    texts = [" ".join(pieces[first : first + size]) for first, size in nodes.select("first", "size").rows()]
    wholes = parse_phrases(pl.DataFrame({"phrase": texts}, {"phrase": pl.String}), lang)
    return pairs.with_columns(wholes["nouns"]).select(entry_key()).to_series()


def _described(
    chains: pl.DataFrame, nodes: pl.DataFrame, interpreter: Interpreter, corrected: pl.DataFrame | None
) -> pl.DataFrame:
    lang, second = interpreter.lang, nodes["first"] + nodes["split"]
    head_first = chains["head_first"].gather(second)
    heads = (
        nodes["first"].zip_with(head_first, second - 1),
        second.zip_with(head_first, nodes["first"] + nodes["size"] - 1),
    )
    pairs = pairs_of(chains, *heads, lang).drop("error")
    nodes = nodes.with_columns(interpreter.interpret(pairs)["relation"])
    if corrected is not None and len(own := corrected.filter(sense=1, source="corrected")):
        # A relation holds between two heads, so it is not for a compound that is split elsewhere.
        nodes = nodes.with_columns(_keys(chains, nodes, pairs, lang), pairs["n1"].cast(pl.String))
        nodes = nodes.update(own.select("key", "n1", "relation"), on=["key", "n1"], maintain_order="left")
    parted = {(row[0], row[1]): row[2:] for row in nodes.select("first", "size", "split", "relation").rows()}
    nouns, links = (
        chains["noun"].to_list(),
        chains["piece"].str.strip_suffix(chains["noun"]).str.strip_chars().to_list(),
    )

    def tree(first: int, size: int) -> Tree | str:
        if size == 1:
            return str(nouns[first])
        split, relation = parted[first, size]
        return Tree(tree(first, split), tree(first + split, size - split), relation, links[first + split])

    tops = nodes.unique("chain", keep="first", maintain_order=True)
    long, left = pl.col("size") > 2, pl.col("split") == pl.col("size") - 1
    return tops.select(
        "chain",
        "relation",
        bracketing=pl.when(long & left).then(pl.lit("left")).when(long).then(pl.lit("right")),
        confidence=pl.when(long).then("confidence"),
        tree=pl.Series([str(tree(*span)) for span in tops.select("first", "size").rows()], dtype=pl.String),
    )
