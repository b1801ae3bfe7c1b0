"""Remakes the relation classifier's weights: python -m training.relations ../shared/italian

The package's table has no contexts, for they are other people's text. DATA holds them: in `train.tsv` for the
rows that it has, and in `corpus/SOURCE.txt.gz` for the rows that give a `line` and a `start`.
"""

import argparse
import gzip
from dataclasses import replace
from pathlib import Path

import polars as pl

from lexicon.extraction.labelled import TABLE
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.model import WEIGHTS
from lexicon.resources.languages import Language, language

# Two blind passes of the labelling model over 970 nominals agreed this often. A looked-up label claims no more.
AGREEMENT = 0.967
CONTEXT_CHARACTERS = 80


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--lang", default="it")
    parser.add_argument(
        "--rows", type=int, help="learn from a random sample of this size of train.tsv's rows"
    )
    parser.add_argument("--output", type=Path, help="write the model here, and not into the package")
    arguments = parser.parse_args()
    lang = language(arguments.lang)
    table = with_contexts(lang, arguments.data)
    if arguments.rows:
        table = table.filter(pl.col("line").is_null(), pl.col("relation") != "X").sample(
            arguments.rows, seed=0
        )
    rows = read_labelled(table, lang).filter(pl.col("error").is_null())
    model = RelationClassifier(lang.code).fit(rows, rows["relation"]).model_
    replace(model, agreement=AGREEMENT).save(arguments.output or lang.file(WEIGHTS))
    print(f"learned from {len(rows):,} rows; temperature {model.temperature}")


if __name__ == "__main__":
    main()
