"""The words of the Italian treebanks that models learn from."""

import polars as pl

from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.text.readers import read_passages
from lexicon.text.spelling import speller
from training.corpora import TREEBANKS
from training.job import Job

_POSSESSIVE = "^((mi|tu|su|nostr|vostr|propri)[aeio]|miei|[st]uoi|propri|loro)$"


def gold_words(job: Job) -> pl.DataFrame:
    """The treebanks' syntactic words, with the `written` word of each, and its `head`'s `start`."""
    paths, form, rows = job.files(*TREEBANKS), speller(job.lang).form, []
    for place, passage in enumerate(read_passages(paths)):
        for word in (words := passage.words or ()):
            written, head = (
                passage.text[word.start : word.end],
                words[word.head].start if word.head >= 0 else -1,
            )
            rows.append((place, word.start, form(written), form(word.form), word.pos, word.features, head))
    names = ["sentence", "start", "written", "form", "pos", "features", "head"]
    return pl.DataFrame(rows, schema=names, orient="row", infer_schema_length=None).with_columns(
        pl.col("sentence").cast(pl.Int32), number=pl.col("features").str.extract(r"\bNumber=(Sing|Plur)")
    )


def harmonized(gold: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """The treebanks disagree on a few conventions. Follow those of most."""
    lexicon, contractions = full_forms(lang), lang.rules("tokenizer.toml")["contractions"]
    word, pos = pl.col("form").str.to_lowercase(), pl.col("pos")
    names = gold.filter(pos == "PROPN").select(word.unique()).to_series()
    common = [name for name in names if "NOUN" in (found := lexicon.readings(name)) and "PROPN" not in found]
    return gold.with_columns(
        pos=pl.when((pos == "PRON") & word.str.contains(_POSSESSIVE) & pos.shift(-1).is_in(["NOUN", "ADJ"]))
        .then(pl.lit("DET"))
        .when((pos == "NUM") & word.str.contains("^mili(on|ard)"))
        .then(pl.lit("NOUN"))
        .when((pos == "DET") & word.is_in(list(contractions)))
        .then(pl.lit("ADP"))
        .when((pos == "PROPN") & word.is_in(common))  # Repubblica, Stato
        .then(pl.lit("NOUN|PROPN"))
        .otherwise(pos)
    )


def as_written(gold: pl.DataFrame) -> pl.DataFrame:
    """One row for della and for darlo, as the tokenizer gives them, with the tag of the first part."""
    return gold.unique(["sentence", "start"], keep="first", maintain_order=True).with_columns(form="written")
