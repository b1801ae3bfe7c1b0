"""Tables 3 and 5 to 8 of Celli & Nissim (2009), and their trial of gold supersenses, on any table."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from lexicon import progress
from lexicon.relations.paper import SUPERSENSE_COLUMNS, CelliNissimClassifier, supersenses_of
from lexicon.relations.scores import cross_validated, folds_of
from lexicon.resources.languages import Language
from lexicon.resources.sorted_keys import places_in

PUBLISHED = "celli-nissim.toml"
FOLDS = 10
_ALL = "all"
# Where the supersenses of each of these tables come from.
_SOURCES = {"7": "tagger", "8": "lookup"}
_KEY = ["table", "row", "column"]
_SCHEMA = dict.fromkeys(_KEY, pl.String) | {"figure": pl.Float64}

Cell = tuple[str, str, str, float | None]


def paper_tables(nominals: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """One row for each cell: its `table`, `row` and `column`, the figure `here`, and that of the `paper`.

    Accuracy and coverage are percentages, as in the paper.
    """
    nominals = nominals.with_columns(fold=folds_of(nominals, FOLDS))
    parts = [_counts(nominals), _basic(nominals, lang)]
    parts += [*(_with_supersenses(nominals, lang, table) for table in _SOURCES), _gold(nominals, lang)]
    cells: list[Cell] = []
    with progress.task("Cross-validating", len(parts)) as advance:
        for part in parts:
            cells += part
            advance(1)
    here = pl.DataFrame(cells, _SCHEMA, orient="row").rename({"figure": "here"})
    paper = pl.DataFrame(list(_published(lang)), _SCHEMA, orient="row").rename({"figure": "paper"})
    return here.with_columns(pl.col("here").round(2)).join(paper, on=_KEY, how="left", maintain_order="left")


def _published(lang: Language) -> Iterator[Cell]:
    tables = lang.rules(PUBLISHED) if lang.file(PUBLISHED).exists() else {}
    for name, table in tables.items():
        for row, figures in table["rows"].items():
            yield from ((name, row, *cell) for cell in zip(table["columns"], figures, strict=True))


def _groups(nominals: pl.DataFrame, column: str = "prep") -> Iterator[tuple[str, pl.DataFrame]]:
    parts = nominals.drop_nulls(column).sort(column).group_by(column, maintain_order=True)
    yield from ((str(name), part) for (name,), part in parts)
    yield _ALL, nominals


def _counts(nominals: pl.DataFrame) -> Iterator[Cell]:
    yield from (("3", pattern, "rows", len(part)) for pattern, part in _groups(nominals, "pattern"))
    relations = nominals["relation"].unique().sort()
    for prep, part in _groups(nominals):
        yield from (("5", prep, name, len(part.filter(relation=name))) for name in relations)
        yield "5", prep, "all rows", len(part)


def _basic(nominals: pl.DataFrame, lang: Language) -> Iterator[Cell]:
    marks = nominals.select(
        "prep",
        _marks(nominals, lang, strings=False, supersenses=None).alias("baseline"),
        _marks(nominals, lang, strings=True, supersenses=None).alias("basic system"),
    )
    for prep, part in _groups(marks):
        yield "6", prep, "rows", len(part)
        yield from (("6", prep, column.name, _percentage(column)) for column in part.drop("prep"))


def _with_supersenses(nominals: pl.DataFrame, lang: Language, table: str) -> Iterator[Cell]:
    for backoff, setting in ((False, "no backoff"), (True, "backoff")):
        # No label goes into a supersense, so they are assigned once for all the folds.
        rows = nominals.with_columns(supersenses_of(nominals, lang, _SOURCES[table], backoff))
        marks = rows.select(
            "prep",
            pl.all_horizontal(pl.col(SUPERSENSE_COLUMNS).is_not_null()).alias("coverage"),
            _marks(rows, lang, strings=True).alias("string"),
            _marks(rows, lang, strings=False).alias("nostring"),
        )
        for prep, part in _groups(marks):
            yield table, prep, f"{setting}: rows", len(part.filter("coverage"))
            for column in part.drop("prep"):
                yield table, prep, f"{setting}: {column.name}", _percentage(column)


def _gold(nominals: pl.DataFrame, lang: Language) -> Iterator[Cell]:
    """Section 4.4, on the rows that have both supersenses."""
    if not set(SUPERSENSE_COLUMNS) <= set(nominals.columns):
        return
    if (gold := nominals.drop_nulls(SUPERSENSE_COLUMNS))["fold"].n_unique() < 2:
        return
    tagged = gold.with_columns(supersenses_of(gold, lang, "tagger", True))
    with_tagged, with_gold = _marks(tagged, lang, strings=True), _marks(gold, lang, strings=True)
    agrees = pl.concat([tagged[name] == gold[name] for name in SUPERSENSE_COLUMNS])
    figures = {
        "rows": len(gold),
        "supersenses that the tagger gets right": _percentage(agrees),
        "accuracy with the tagger's": _percentage(with_tagged),
        "accuracy with gold": _percentage(with_gold),
        "gain": _percentage(with_gold.cast(pl.Int8) - with_tagged.cast(pl.Int8)),
    }
    yield from (("gold", name, "figure", figure) for name, figure in figures.items())


def _marks(
    nominals: pl.DataFrame, lang: Language, *, strings: bool, supersenses: str | None = "gold"
) -> pl.Series:
    """Whether each row is predicted right when it is held out; null where it is not covered."""
    system = CelliNissimClassifier(lang.code, strings=strings, supersenses=supersenses, backoff=False)
    found = cross_validated(nominals, nominals["fold"].to_numpy(), partial(_predicted, system))
    return found.to_series() == nominals["relation"]


def _predicted(system: CelliNissimClassifier, train: pl.DataFrame, test: pl.DataFrame) -> pl.DataFrame:
    # Numbers sort much faster than the names that they stand for.
    names = train["relation"].unique().sort()
    codes = system.fit(train, places_in(names, train["relation"])).predict(test)
    return names.gather(pl.Series(codes.tolist(), dtype=pl.Int64)).to_frame()


def _percentage(marks: pl.Series) -> float | None:
    return 100 * float(marks.sum()) / marks.count() if marks.count() else None
