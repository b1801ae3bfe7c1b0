"""`train`: learn a model of relations from a labelled table."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import with_heads
from lexicon.errors import InputError
from lexicon.files import check_output
from lexicon.relations.labels import read_labelled
from lexicon.relations.model import is_model
from lexicon.resources.languages import language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.tables import LINE


@dataclass(frozen=True)
class Training:
    """What `train` learned from.

    Attributes:
        model: The model's file.
        inventory: The shipped inventory that the relations belong to, if there is one.
        relations: The number of rows of each relation.
        skipped: The line of each row that was skipped, and the reason.
    """

    model: Path
    inventory: str | None
    relations: dict[str, int]
    skipped: list[tuple[int, str]]


def train(table: Table, output: str | Path, *, lang: str = "it", encoding: str | None = None) -> Training:
    """Learn a model of relations from your own labels, in any inventory.

    Args:
        table: A file or DataFrame with the columns `phrase` and `relation`. Context and the other layers are
            used where it has them. Rows with no relation, or with `X`, are passed over.
        output: The file to write the model to. Only another model may be replaced.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        What the model learned from.

    Raises:
        InputError: The table has fewer than two relations, or `output` is another kind of file.
    """
    settings, output = language(lang), check_output(output, "model", may_replace=is_model)
    file = file_of(table)
    rows = read_labelled(table, settings, encoding=encoding)
    skipped = rows.drop_nulls("error").select(LINE, "error").rows()
    rows = rows.filter(pl.col("error").is_null())
    if rows.is_empty() and skipped:
        line, error = skipped[0]
        raise InputError(f"no labelled phrase is a nominal of {settings.name}: {error}", file, line)
    if (count := rows["relation"].n_unique()) < 2:
        raise InputError(f"training needs rows of two relations at least, and `relation` has {count}", file)

    from lexicon.relations.estimator import trained_model  # imports scikit-learn

    (model := trained_model(with_heads(rows, Bracketer(settings)), settings)).to_weights().save(output)
    relations = dict(rows["relation"].value_counts().sort("relation").rows())
    return Training(output, model.inventory, relations, skipped)
