"""What a user can choose from: a noun's senses, a nominal's bracketings, and a stock query's values."""

from typing import NamedTuple

import polars as pl

from lexicon.bracketing.trees import sides
from lexicon.corrections.shapes import shapes_of
from lexicon.extraction.nominals import with_nouns_only
from lexicon.paraphrases.patterns import VERB, of_reading
from lexicon.resources.languages import language
from lexicon.resources.wordnet import synsets
from lexicon.senses.priors import usual_senses
from lexicon.views.articles import Article, glossed
from lexicon.views.catalogue import Catalogue, with_noun

_VARIABLES = {
    "adjective": "adjective",
    "frame": "frame",
    "role": "role",
    "relation": "relation",
    "preposition": "prep",
}


class Bracketing(NamedTuple):
    """`split` counts the words of the `first` part, without links, as the column `bracketing` does."""

    split: int
    first: str
    link: str
    second: str
    is_present: bool


def sense_choices(catalogue: Catalogue, lemma: str) -> pl.DataFrame:
    """The `glossed` synsets of a noun, usual ones first, with any other that an entry has given it."""
    wordnet = catalogue.snapshot.build.wordnet
    senses = usual_senses(wordnet, pl.Series([lemma])).sort("prior", descending=True)
    usual = synsets()["id"].gather(senses["synset"])
    used = catalogue.rows(with_noun(lemma)).select(pl.when(n1=lemma).then("synset1").otherwise("synset2"))
    ids = pl.concat([usual, used.to_series()]).drop_nulls().unique(maintain_order=True)
    return ids.to_frame("id").join(glossed(ids, wordnet), on="id", maintain_order="left")


def bracketings(catalogue: Catalogue, article: Article) -> list[Bracketing]:
    """Each way to split a long nominal in two."""
    row, found = article.row, []
    for split in range(1, len(row["phrase"].split()) if article.tree else 0):
        if not (shape := shapes_of([row["phrase"]], catalogue.snapshot.build, str(split)).get(row["phrase"])):
            break
        is_present = (shape[0]["part1"], shape[0]["part2"]) == (row["part1"], row["part2"])
        found.append(Bracketing(split, *sides(shape[0], row["phrase"]), is_present))
    return found


def query_examples(catalogue: Catalogue) -> dict[str, str]:
    """For each variable of the stock queries, a value that is common in this lexicon."""
    found = {
        name: next(iter(catalogue.counts(column)[column].drop_nulls()), None)
        for name, column in _VARIABLES.items()
    }
    classes = catalogue.counts("supersense1", "supersense2").drop_nulls().drop("senses").head(1).to_dicts()
    best = with_nouns_only(catalogue.listing(50).rows).drop_nulls(["n1", "n2"]).head(1).to_dicts()
    verbs = of_reading({"relation": found["relation"]}, language(catalogue.lang), VERB)
    found |= {
        "noun": next((lemma for lemma, _ in catalogue.nouns(limit=1)), None),
        "paraphrase": next(iter(verbs), None),
    }
    found |= next(iter(classes), {}) | {"phrase": next((row["phrase"] for row in best), None)}
    return {name: value for name, value in found.items() if value}
