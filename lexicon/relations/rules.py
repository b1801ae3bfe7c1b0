"""Rules that a linguist can read, over the link between the nouns, their supersenses and their hypernyms."""

from functools import partial

import numpy as np
import polars as pl

from lexicon import progress
from lexicon.errors import InputError
from lexicon.relations.cn2 import Examples, induce
from lexicon.resources.languages import Language
from lexicon.resources.verbnet import verb_classes
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.tagger import SenseTagger

_EXAMPLES = 3
# A supersense as a noun phrase, where its name alone would mislead.
_SUPERSENSES = {
    "Tops": "a most general concept",
    "body": "a body part",
    "cognition": "a thought",
    "object": "a natural object",
}
_DETERMINERS = {"none": "no determiner", "definite": "the definite article", "other": "another determiner"}
_SCHEMA = {
    **dict.fromkeys(["rule", "relation"], pl.String),
    **{"rows": pl.Int64, "coverage": pl.Float64, "unseen": pl.Int64, "precision": pl.Float64},
    **dict.fromkeys(["examples", "conditions"], pl.String),
}


def learn_rules(
    train: pl.DataFrame,
    test: pl.DataFrame,
    lang: Language,
    *,
    min_precision: float,
    conditions: int,
    verbnet: bool = False,
) -> pl.DataFrame:
    """The rules of `train`, widest first.

    Columns: the `rule` in words, its `relation`, the `rows` of `train` that it covers and their share
    (`coverage`), the `unseen` rows of `test` that it covers and its `precision` on them, `examples`, and its
    `conditions` with their synsets' ids.
    """
    if not 0 <= min_precision <= 1:
        raise InputError(f"a precision must be between 0 and 1, not {min_precision:g}")
    if not 1 <= conditions <= 6:
        raise InputError(f"a rule must have from 1 to 6 conditions, and not {conditions}")
    table = SenseTagger(wordnet(lang)).tag_nominals(pl.concat([train, test]))
    met = _conditions(table, verbnet)
    named = met.drop("row").unique("code").sort("rank", "code").with_row_index("condition")
    met = met.join(named.select("code", "condition"), on="code", maintain_order="left")
    examples = Examples.of(met["row"].to_numpy(), met["condition"].to_numpy(), (len(table), len(named)))
    seen, relations, rows = np.arange(len(table)) < len(train), train["relation"].unique().sort(), []
    search = partial(induce, examples, min_precision=min_precision, conditions=conditions)
    with progress.task("Learning rules", len(relations)) as advance:
        for relation in relations:
            right = (table["relation"] == relation).to_numpy()
            for found in search(right & seen, ~right & seen):
                covered, parts = examples.covered(found), named[list(found)].sort("place", "rank")
                size, unseen = int((covered & seen).sum()), covered & ~seen
                rule = {
                    "rule": ", ".join(parts["text"]) + f" → {relation}",
                    "relation": relation,
                    "rows": size,
                    "coverage": round(size / len(train), 4),
                    "unseen": int(unseen.sum()),
                    "precision": round(float(right[unseen].mean()), 4) if unseen.any() else None,
                    "examples": _examples(table.filter(covered & right)),
                    "conditions": " ".join(parts["code"]),
                }
                rows.append(rule)
            advance(1)
    return pl.DataFrame(rows, _SCHEMA).sort("rows", descending=True, maintain_order=True)


def _examples(nominals: pl.DataFrame) -> str:
    """Typical and varied ones: those of the commonest first nouns."""
    ranked = nominals.sort(pl.len().over("n1"), pl.len().over("n2"), descending=True, maintain_order=True)
    varied = ranked.filter(pl.col("n1").is_first_distinct()).filter(pl.col("n2").is_first_distinct())
    return "; ".join(varied["phrase"].head(_EXAMPLES))


def _conditions(nominals: pl.DataFrame, verbnet: bool) -> pl.DataFrame:
    """Each `row` with the `code` and `text` of each condition that it meets.

    `place` orders the conditions of a rule. Of two that cover the same rows, the lower `rank` is chosen.
    """
    rows = nominals.with_row_index("row")

    def condition(
        table: pl.DataFrame, name: str, text: pl.Expr, place: int, rank: int | pl.Expr = 0
    ) -> pl.DataFrame:
        found = table.select("row", code=f"{name}=" + pl.col(name), text=text, place=pl.lit(place), rank=rank)
        return found.drop_nulls().cast({"rank": pl.Int32})

    parts = [
        condition(rows, "prep", "the preposition is " + pl.col("prep"), 3),
        condition(rows, "determiner", "N2 has " + pl.col("determiner").replace(_DETERMINERS), 4),
        condition(rows.filter(number2="Plur"), "number2", pl.lit("N2 is plural"), 2, 101),
    ]
    names = synsets().select("id", "depth", name=pl.col("lemmas").list.first())
    for noun in (1, 2):
        supersense, hypernym = f"supersense{noun}", f"hypernym{noun}"
        has_vowel = pl.col(supersense).str.contains("^[aeiou]")
        article = pl.when(has_vowel).then(pl.lit("an ")).otherwise(pl.lit("a "))
        phrase = pl.col(supersense).replace_strict(_SUPERSENSES, default=article + pl.col(supersense))
        above = rows.join(synsets().select("id", "ancestors"), left_on=f"synset{noun}", right_on="id")
        above = above.select("row", "ancestors").explode("ancestors").sort("row", "ancestors")
        above = above.hstack(names[above["ancestors"]]).rename({"id": hypernym})
        kind_of = f"N{noun} is a kind of " + pl.col("name")
        parts.append(condition(rows, supersense, f"N{noun} is " + phrase, noun))
        parts.append(condition(above, hypernym, kind_of, noun, 100 - pl.col("depth")))
        if verbnet:
            verb = f"verb{noun}"
            classes = verb_classes().rename({"verb_class": verb})
            derived = rows.join(classes, left_on=f"synset{noun}", right_on="id")
            text = f"N{noun} goes with a verb of the class " + pl.col(verb)
            parts.append(condition(derived.sort("row", verb), verb, text, noun, 102))
    return pl.concat(parts)
