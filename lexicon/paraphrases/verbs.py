"""Each sense's best verb pattern, for the triples."""

import polars as pl

from lexicon.bracketing.parts import as_pairs
from lexicon.paraphrases.judge import LEAST_SCORE, judged
from lexicon.paraphrases.patterns import VERB
from lexicon.paraphrases.suggestions import suggester
from lexicon.resources.languages import Language

# A `digest` stands for all that a sense's `paraphrase` depends on, so an answer can be kept and used again.
VERBS = pl.Schema({"digest": pl.UInt64(), "paraphrase": pl.String()})
_READ = (
    *("phrase", "pattern", "n1", "adjective", "prep", "determiner", "n2", "number1", "number2", "nouns"),
    *("part1", "part2", "supersense1", "supersense2", "synset1", "synset2"),
    *("relation", "order", "head", "phrase_type", "source"),
)


def with_digests(senses: pl.DataFrame) -> pl.DataFrame:
    """The columns that `best_verbs` reads, and each row's `digest`."""
    absent = [pl.lit(None).alias(name) for name in _READ if name not in senses.columns]
    read = senses.with_columns(absent).select(
        pl.col(_READ).cast(pl.String), pl.col("confidence").cast(pl.Float64)
    )
    return read.with_columns(digest=read.hash_rows())


def best_verbs(senses: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The `VERBS` of senses that are `with_digests`. One with no pattern that is fit to show has a null."""
    verbs = pl.Series("paraphrase", [], pl.String).clear(len(senses))
    if len(senses):
        found = as_pairs(senses.with_columns(form="phrase"))
        suggested = suggester(lang).suggestions(found, (VERB,), LEAST_SCORE)
        best = judged(found, suggested, lang).unique("row", keep="first")
        verbs = verbs.scatter(best["row"], best["pattern"])
    return senses.select("digest", verbs)


def with_best_verb(senses: pl.DataFrame, lang: Language, known: pl.DataFrame) -> pl.DataFrame:
    """The senses with their `paraphrase`. Only those that the `known` verbs lack are worked out."""
    asked = with_digests(senses)
    known = known.join(asked, on="digest", how="semi")
    verbs = pl.concat([known, best_verbs(asked.join(known, on="digest", how="anti"), lang)]).unique("digest")
    found = asked.select("digest").join(verbs, on="digest", maintain_order="left")
    return senses.with_columns(found["paraphrase"])
