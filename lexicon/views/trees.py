"""The trees of typed phrases. Where a lexicon has a nominal, it gives its split and its relation."""

from collections.abc import Sequence

import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, tree_nodes
from lexicon.bracketing.trees import Tree, tree_of
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.interpreter import Interpreter
from lexicon.resources.languages import language
from lexicon.views.snapshot import Snapshot


def interpreted_nodes(
    nominals: pl.DataFrame, bracketer: Bracketer, interpreter: Interpreter, corrected: pl.DataFrame | None
) -> pl.DataFrame:
    """The `tree_nodes`, each with its `relation`. The `corrected` entries keep theirs, and their parts."""
    decided = None if corrected is None else corrected.filter(sense=1)
    nodes = tree_nodes(nominals, bracketer, decided)
    nodes = nodes.with_columns(interpreter.interpret(as_pairs(nodes))["relation"])
    if decided is None or (own := decided.filter(source="corrected")).is_empty():
        return nodes
    # A relation holds between two heads, so it is not for a compound that is split elsewhere.
    return nodes.update(own.select("key", "n1", "relation"), on=["key", "n1"], maintain_order="left")


def trees_of(tops: pl.DataFrame, nodes: pl.DataFrame) -> Sequence[Tree]:
    """The tree of each of some nodes."""
    by_key = {row["key"]: row for row in nodes.drop("members").rows(named=True)}
    return [tree_of(row, row["form"], by_key) for row in tops.drop("members").rows(named=True)]


def typed_tree(phrase: str, snapshot: Snapshot) -> Tree | None:
    """The tree of a nominal of three words or more."""
    build, lang = snapshot.build, language(snapshot.build.lang)
    long = parse_phrases(pl.DataFrame({"phrase": [phrase]}), lang).drop_nulls("members")
    if long.is_empty():
        return None
    nodes = interpreted_nodes(long, Bracketer(lang, build.pairs()), build.interpreter, snapshot.revision.rows)
    return trees_of(nodes.head(1), nodes)[0]
