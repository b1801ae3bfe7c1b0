"""Measures what each prediction turns out to be, and writes each language's `errors.tsv`.

    python -m benchmarks.errors SHARED

`lexicon compare` widens its intervals by these counts. No model learns from them.
Run this after `make models`.
"""

import sys
from pathlib import Path

import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, with_heads
from lexicon.building.token_labels import CLASSIFIED
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.labels import read_labelled
from lexicon.resources.languages import Language, language
from lexicon.views.comparison.misclassification import TABLE, shape
from training.recipes import digest

DATA = Path(__file__).with_name("data")


def measured_with(lang: Language) -> str:
    """The line of `errors.tsv` that names the weights that were measured."""
    return f"# Weights: {digest(lang.file(f'{name}.npz').read_bytes() for name in ('relations', 'unlinked'))}"


def confusion(table: Path, lang: Language) -> pl.DataFrame:
    rows = pl.read_csv(table, separator="\t", quote_char=None, comment_prefix="#", infer_schema=False)
    rows = as_pairs(with_heads(read_labelled(rows, lang).filter(pl.col("error").is_null()), Bracketer(lang)))
    layers = [name for name in CLASSIFIED if name in rows.columns]
    found = Interpreter(lang, use_table=False).interpret(rows.drop(layers), synsets=False)
    return pl.concat(
        found.select(pl.lit(name).alias("layer"), shape(), predicted=name, label=rows[name]).drop_nulls()
        for name in layers
    )


if __name__ == "__main__":
    shared = Path(sys.argv[1])
    tables = {
        "it": [
            shared / "italian/dev.tsv",
            shared / "italian/adjectives.tsv",
            DATA / "italian-kept-apart.tsv",
        ],
        "en": [shared / "english/adjectives.tsv", DATA / "english-kept-apart.tsv"],
    }
    for code, files in tables.items():
        lang = language(code)
        rows = pl.concat(confusion(file, lang) for file in files)
        counts = rows.group_by(rows.columns).len("rows").sort(rows.columns).write_csv(separator="\t")
        about = (
            "# How often each prediction had each label, on model-labelled nominals that were not trained on."
        )
        lang.file(TABLE).write_text(f"{about}\n{measured_with(lang)}\n{counts}", encoding="utf-8")
        right = (pl.col("predicted") == pl.col("label")).mean()
        print(code, rows.group_by("layer", "shape").agg(pl.len(), right).sort("layer", "shape").rows())
