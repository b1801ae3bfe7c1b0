"""`evaluate`: judge a model, or the learner itself, against a labelled table."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from lexicon import progress
from lexicon.api.classify import classify
from lexicon.bracketing.models import Bracketer
from lexicon.bracketing.parts import as_pairs, with_heads
from lexicon.errors import InputError, counted
from lexicon.extraction.labelled import labelled_nominals
from lexicon.relations import scores
from lexicon.relations.interpreter import Interpreter
from lexicon.relations.labels import inventory_of, read_labelled
from lexicon.resources.languages import Language, language
from lexicon.text.dataframes import Table, file_of
from lexicon.text.results import gives_tables
from lexicon.text.tables import LINE, read_table
from lexicon.views.plot_pages import check_page, write_page

_MOST_FOLDS = 20
_IS_NOMINAL = pl.col("error").is_null()


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found.

    Attributes:
        summary: Accuracy with its interval, F1, coverage and calibration error.
        relations: Precision, recall and F1 of each relation.
        prepositions: Accuracy and F1 for each preposition.
        calibration: Accuracy in each tenth of confidence.
        confusion: Your labels down, and the predictions across.
        rows: Each row with its `status`: `right`, `wrong`, `seen` (the model learned from it) or `unread`.
        notes: What was left out of the figures, and why.
    """

    summary: dict[str, float]
    relations: pl.DataFrame
    prepositions: pl.DataFrame
    calibration: pl.DataFrame
    confusion: pl.DataFrame
    rows: pl.DataFrame
    notes: list[str]

    @property
    def headline(self) -> str:
        """The accuracy in a sentence."""
        span = "95% interval {accuracy_low:.3f} to {accuracy_high:.3f}"
        return ("Accuracy {accuracy:.3f} (" + span + ") on {scored:,} rows.").format(**self.summary)

    def plot(self, path: str | Path) -> None:
        """Write the confusion matrix and the calibration curve as one page.

        Args:
            path: The page's name, which ends in `.html`.

        Raises:
            InputError: The name does not end so, or its folder is missing.
        """
        from lexicon.relations.score_plots import calibration_figure, confusion_figure

        figures = confusion_figure(self.confusion, "label", "predicted"), calibration_figure(self.calibration)
        write_page(path, figures, title="Evaluation", note=" ".join([self.headline, *self.notes]))


@gives_tables
def evaluate(
    table: Table,
    *,
    model: str | Path | None = None,
    folds: int | None = None,
    output: str | Path | None = None,
    lang: str = "it",
    encoding: str | None = None,
) -> Evaluation:
    """Score a model against your labels.

    Args:
        table: A file or DataFrame with the columns `phrase` and `relation`.
        model: A model from `train`, in place of ours.
        folds: Cross-validate what `train` would learn from the table, in 2 to 20 folds.
        output: An `.html` page for the confusion and calibration plots.
        lang: The language's code, such as `it` or `en`.
        encoding: The files' encoding. UTF-8, UTF-16 with a byte-order mark and Windows-1252 need none.

    Returns:
        The figures. Rows that the model has learned from are not scored.

    Raises:
        InputError: No row can be scored, the table's relations are not the model's, or both `model` and
            `folds` are given.
    """
    settings, file = language(lang), file_of(table)
    if folds is not None and model is not None:
        raise InputError("cross-validation trains its own models: give --folds or --model, not both")
    if output is not None:
        check_page(output)
    rows = _with_second_labels(read_labelled(table, settings, encoding=encoding), table, encoding)
    if rows.is_empty():
        raise InputError("no row has a label in `relation`, other than X", file)
    if not len(readable := rows.filter(_IS_NOMINAL)):
        raise InputError(
            f"no labelled phrase is a nominal of {settings.name}: {rows['error'][0]}", file, rows[LINE][0]
        )
    readable = with_heads(readable, Bracketer(settings))
    readable = readable.with_columns(ours=_in_our_table(readable, settings))
    if folds is None:
        found, notes = _by_model(readable, settings, Path(model) if model else None, file)
    else:
        found, notes = _by_folds(readable, settings, folds, file)
    evaluation = _scored(
        pl.concat([found, rows.filter(~_IS_NOMINAL)], how="diagonal").sort(LINE), notes, file
    )
    if output is not None:
        evaluation.plot(output)
    return evaluation


def _with_second_labels(rows: pl.DataFrame, table: Table, encoding: str | None) -> pl.DataFrame:
    """Adds `relation2`, a close second label, if the table has it. A pipe cannot be read again for it."""
    if (file := file_of(table)) and not Path(file).is_file():
        return rows
    numbered = read_table(table, required=["phrase", "relation"], encoding=encoding)
    if "relation2" not in numbered.columns or "relation2" in rows.columns:
        return rows
    second = numbered.select(LINE, pl.col("relation2").cast(pl.String))
    return rows.join(second, on=LINE, how="left", maintain_order="left")


def _in_our_table(rows: pl.DataFrame, lang: Language) -> pl.Series:
    """Rows are matched by lemmas and preposition, as in folds: casa del mare would give casa di mare away."""
    ours = labelled_nominals(lang).select(scores.lemmas()).to_series()
    return rows.select(scores.lemmas().is_in(ours.implode())).to_series()


def _by_model(
    rows: pl.DataFrame, lang: Language, model: Path | None, file: str | Path | None
) -> tuple[pl.DataFrame, list[str]]:
    """The rows with `predicted`, `confidence` and `seen`, and what there is to note."""
    interpreter = Interpreter(lang, model=model)
    spellings = {label.lower(): label for label in interpreter.labels}
    rows = rows.with_columns(
        pl.col("relation").str.to_lowercase().replace_strict(spellings, default=pl.col("relation"))
    )
    foreign = rows.filter(~pl.col("relation").is_in(interpreter.labels))
    names = ", ".join(foreign["relation"].unique().sort().head(10))
    if len(foreign) == len(rows):
        raise InputError(
            f"the model knows {', '.join(interpreter.labels)}, and the table has {names}. "
            "Give --model a model of these relations, or cross-validate with --folds 10",
            file,
        )
    found = classify(rows, lang=lang.code, model=model)
    rows = rows.with_columns(
        found["confidence"], predicted=found["relation"], seen=found["source"] != "predicted"
    )
    rows, notes = _with_our_table_seen(rows, interpreter.inventory == lang.inventory)
    if len(foreign):
        notes.append(
            f"The model never says {names}: {counted(len(foreign), 'row')}, from line {foreign[LINE][0]}."
        )
    return rows, notes


def _by_folds(
    rows: pl.DataFrame, lang: Language, folds: int, file: str | Path | None
) -> tuple[pl.DataFrame, list[str]]:
    """As `_by_model`, with a model for each fold."""
    if not 2 <= folds <= _MOST_FOLDS:
        raise InputError(f"the number of folds must be from 2 to {_MOST_FOLDS}, and not {folds}")
    places = scores.folds_of(rows, folds)
    if (count := len(set(places))) < folds:
        raise InputError(f"{folds} folds need as many distinct nominals, and there are {count}", file)
    if rows["relation"].n_unique() < 2:
        raise InputError("cross-validation needs rows of two relations at least", file)

    has_our_relations = inventory_of(rows["relation"], lang) == lang.inventory
    if has_our_relations and rows["ours"].all():
        cure = "label other nominals, or run `lexicon celli-nissim`, which trains from nothing"
        raise InputError(f"`train` starts from our model, which has learned from every row: {cure}", file)

    from lexicon.relations.estimator import trained_model  # imports scikit-learn

    with progress.task("Cross-validating", folds) as advance:

        def predict(train: pl.DataFrame, test: pl.DataFrame) -> pl.DataFrame:
            interpreter = Interpreter(lang, model=trained_model(train, lang), use_table=False)
            found = interpreter.interpret(as_pairs(test), synsets=False)
            advance(1)
            return found.select("confidence", predicted="relation")

        rows = rows.hstack(scores.cross_validated(rows, places, predict)).with_columns(seen=False)
    rows, notes = _with_our_table_seen(rows, has_our_relations)
    if len(lone := rows.filter(pl.col("relation").is_unique())):
        mistakes = (f"{label} (line {line})" for label, line in lone.select("relation", LINE).head(10).rows())
        notes.append(
            f"A label that occurs once cannot be learned, and may be a mistake: {', '.join(mistakes)}."
        )
    return rows, notes


def _with_our_table_seen(rows: pl.DataFrame, has_our_relations: bool) -> tuple[pl.DataFrame, list[str]]:
    """A model that starts from ours has seen the entries of our table too, but only with our labels."""
    if has_our_relations:
        return rows.with_columns(seen=pl.col("seen") | pl.col("ours")), []
    shared = len(rows.filter("ours", seen=False))
    reason = "our table has them under other labels and training starts from it"
    note = f"Scored, though {reason}: {counted(shared, 'row')}."
    return rows, [note] if shared else []


def _scored(rows: pl.DataFrame, notes: list[str], file: str | Path | None) -> Evaluation:
    right = pl.col("relation") == pl.col("predicted")
    status = pl.when(~_IS_NOMINAL).then(pl.lit("unread")).when("seen").then(pl.lit("seen"))
    rows = rows.with_columns(status=status.when(right).then(pl.lit("right")).otherwise(pl.lit("wrong")))
    scored, seen, unread = rows.filter(~pl.col("seen")), rows.filter("seen"), rows.filter(~_IS_NOMINAL)
    if scored.is_empty():
        raise InputError(
            "the model has learned from every row, so none is a prediction. "
            "Give it other rows, or cross-validate with --folds 10 and no --model",
            file,
        )
    bands = scores.calibration(scored)
    summary = {"rows": len(rows), "scored": len(scored), "seen": len(seen)}
    figures = {"coverage": 1 - len(unread) / len(rows), **scores.summary(scored)}
    figures["calibration_error"] = scores.calibration_error(bands)
    second = ["relation2"] if "relation2" in rows.columns else []
    if second:
        close = pl.col("relation2").str.to_lowercase().eq_missing(pl.col("predicted").str.to_lowercase())
        figures["accuracy_either"] = scored.select((right | close).mean()).item()
    if len(seen):
        notes.append(
            f"Not scored, because the model has learned from their entries: {counted(len(seen), 'row')}. "
            f"It gives your label to {seen.select(right.sum()).item():,} of them."
        )
    for line, error in unread.select(LINE, "error").head(1).rows():
        count = counted(len(unread), "row")
        notes.append(f"Not scored, because no nominal is there: {count}, from line {line} ({error}).")
    shown = ["phrase", "relation", *second, "predicted", "confidence", "status", "error", "left", "right"]
    return Evaluation(
        summary | figures,
        scores.by_relation(scored),
        scores.by_preposition(scored),
        bands,
        scores.confusion_table(scored["relation"], scored["predicted"], "label \\ predicted"),
        rows.select(pl.col(LINE).alias("line"), *shown),
        notes,
    )
