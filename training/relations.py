"""Remakes the relation classifier's weights: python -m training.relations ../shared/italian

The package's table has no contexts, for they are other people's text. DATA holds them: in `train.tsv` for the
rows that it has, and in `corpus/SOURCE.txt.gz` for the rows that give a `line` and a `start`.

The estimator fits an ensemble. One network, several times as fast, then learns the ensemble's chances on the
table and on the corpus's other nominals.
"""

import argparse
import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from lexicon.api.extract import extract
from lexicon.extraction.keys import entry_key
from lexicon.extraction.labelled import TABLE
from lexicon.extraction.nominals import NOMINAL
from lexicon.extraction.phrases import parse_phrases
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.learning import Lesson, learn, new_network, temperature
from lexicon.relations.model import WEIGHTS, Model
from lexicon.resources.languages import Language, language
from lexicon.text.tables import LINE

# A second, blind reading of 700 rows by the labelling model agreed this often: a table label's confidence.
AGREEMENT = 0.93
# Typical nominals of the heads that the corpus seldom has. A model wrote and labelled them. They only teach.
WRITTEN = Path(__file__).with_name("written-it.tsv")
CONTEXT_CHARACTERS = 70
MEMBERS, STUDENT_EPOCHS, STUDENT_HELD_OUT = 4, 8, 2000


def with_contexts(lang: Language, data: Path) -> pl.DataFrame:
    """The package's table, with `left` and `right`."""
    table, place = lang.table(TABLE), ["phrase", "source"]
    given = pl.read_csv(data / "train.tsv", separator="\t", quote_char=None, infer_schema=False)
    given = given.select(*place, "left", "right").unique(place, keep="first")
    parts = [table.filter(pl.col("line").is_null()).join(given, on=place, how="left", maintain_order="left")]
    for (source,), rows in table.drop_nulls("line").group_by("source", maintain_order=True):
        with gzip.open(data / "corpus" / f"{source}.txt.gz", "rt", encoding="utf-8") as file:
            lines = pl.Series(file.read().split("\n"))
        text, start = pl.lit(lines.gather(rows["line"].cast(pl.Int64) - 1)), pl.col("start").cast(pl.Int64)
        left = text.str.head(start).str.tail(CONTEXT_CHARACTERS)
        right = text.str.slice(start + pl.col("phrase").str.len_chars(), CONTEXT_CHARACTERS)
        parts.append(rows.with_columns(left=left, right=right))
    return pl.concat(parts)


def distilled(teacher: Model, labelled: pl.DataFrame, unlabelled: pl.DataFrame) -> Model:
    """One network that answers as the ensemble does. On labelled rows it heeds the label as much."""
    nominals = pl.concat([table.select(NOMINAL) for table in (labelled, unlabelled)], how="vertical_relaxed")
    targets, random = teacher.chances(nominals), np.random.default_rng(0)
    targets[: len(labelled)] = (targets[: len(labelled)] + teacher.layers.targets(labelled)) / 2
    lesson = Lesson.of(nominals, teacher.features, teacher.layers, targets)
    network = new_network(teacher.features, lesson, random, lower=512, upper=256)
    held = random.choice(np.arange(len(labelled), len(nominals)), STUDENT_HELD_OUT, replace=False)
    rows = np.concatenate([np.arange(len(labelled)), np.setdiff1d(np.arange(len(nominals)), held)])
    learn(network, lesson, rows, epochs=STUDENT_EPOCHS, gentle=True, random=random)
    relations = teacher.layers.spans["relation"]
    scores = network.scores(teacher.features.encode(nominals[held]))[:, relations]
    return replace(teacher, networks=[network], temperature=temperature(scores, targets[held, relations]))


def corpus_nominals(lang: Language, data: Path, labelled: pl.DataFrame) -> pl.DataFrame:
    """One occurrence of each of the corpus's entries that is not labelled."""
    found = extract(data / "corpus", lang=lang.code, jobs=1).unique("key", keep="first", maintain_order=True)
    found = found.join(labelled.select(entry_key()), on="key", how="anti", maintain_order="left")
    return parse_phrases(found, lang).filter(pl.col("error").is_null())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument(
        "--rows", type=int, help="learn from a random sample of this size of train.tsv's rows, and no corpus"
    )
    parser.add_argument("--output", type=Path, help="write the model here, and not into the package")
    arguments = parser.parse_args()
    lang = language("it")
    table = with_contexts(lang, arguments.data)
    if arguments.rows:
        table = table.filter(pl.col("line").is_null(), pl.col("relation") != "X").sample(
            arguments.rows, seed=0
        )
    else:
        written = pl.read_csv(WRITTEN, separator="\t", quote_char=None).with_columns(source=pl.lit("written"))
        table = pl.concat([table, written], how="diagonal")
    rows = read_labelled(table, lang).filter(pl.col("error").is_null())
    sources = table["source"].gather(rows[LINE] - 1)
    model = RelationClassifier(lang.code, members=MEMBERS).fit(rows, rows["relation"], sources).model_
    if not arguments.rows:
        model = distilled(model, rows, corpus_nominals(lang, arguments.data, rows))
    replace(model, agreement=AGREEMENT).save(arguments.output or lang.file(WEIGHTS))
    print(f"learned from {len(rows):,} rows")


if __name__ == "__main__":
    main()
