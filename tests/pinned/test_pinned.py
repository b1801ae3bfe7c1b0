"""What the product gives today, so that a change to the code alone cannot alter it unseen.

After a model is retrained, or the triples are changed on purpose, write the Turtle again with
`REPIN=1 pytest tests/pinned`, and read the difference before you commit it.
"""

import os
from pathlib import Path

import polars as pl
import pytest

import lexicon
from lexicon.resources.languages import language

KEPT_APART = Path(__file__).parents[2] / "benchmarks" / "data"


def kept_apart(name):
    return pl.read_csv(KEPT_APART / name, separator="\t", comment_prefix="#", quote_char=None)


@pytest.mark.parametrize("lang", ["it", "en"])
def test_the_turtle_of_the_sample_text(lang, tmp_path):
    lexicon.build(language(lang).file("sample.txt"), tmp_path, lang=lang, store=False)
    turtle, pinned = (tmp_path / "lexicon.ttl").read_text("utf-8"), Path(__file__).with_name(f"{lang}.ttl")
    if os.environ.get("REPIN"):
        pinned.write_text(turtle, "utf-8")
    assert turtle.split("\n\n") == pinned.read_text("utf-8").split("\n\n")


# Each floor lies about one standard error below what was measured. The tables are model-labelled.
@pytest.mark.parametrize(
    ("lang", "name", "layer", "floor"),
    [
        ("it", "italian-kept-apart.tsv", "relation", 0.84),
        ("it", "italian-kept-apart.tsv", "order", 0.89),
        ("it", "frames-it.tsv", "frame", 0.47),
        ("en", "english-kept-apart.tsv", "relation", 0.66),
        ("en", "frames-en.tsv", "frame", 0.55),
    ],
)
def test_accuracy_on_rows_that_no_model_learned_from(lang, name, layer, floor):
    table = kept_apart(name).drop_nulls(layer)
    found = lexicon.classify(table, lang=lang)
    assert found[layer].eq_missing(table[layer]).mean() >= floor
