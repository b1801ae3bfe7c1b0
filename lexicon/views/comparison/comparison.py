"""A comparison of a corpus's subcorpora or years: what is counted, with which errors, and what to note."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexicon.building.token_labels import CLASSIFIED, DISAMBIGUATED
from lexicon.errors import InputError, counted, some_of
from lexicon.relations.labels import EXCLUDED
from lexicon.resources.languages import language
from lexicon.text.conditions import NONE, Condition, Where, conditions, passing
from lexicon.text.dataframes import Table
from lexicon.views.comparison.cells import MEASURES, cell_examples, cell_table, typical_entries
from lexicon.views.comparison.estimates import FEWEST_DOCUMENTS, with_units
from lexicon.views.comparison.misclassification import (
    ERROR,
    FEWEST_LABELLED,
    known_confusion,
    known_error,
    sampled_error,
)
from lexicon.views.comparison.plot import comparison_figure
from lexicon.views.comparison.sample import labelled_tokens
from lexicon.views.comparison.tokens import COLUMNS, LABELS, OF_PASSAGES, PARTITIONS, passage_words, tokens_of
from lexicon.views.plot_pages import write_page
from lexicon.views.snapshot import Snapshot

OTHER = "(other)"
_PREDICTED = {*CLASSIFIED, *DISAMBIGUATED}
_CONTEXT = ("left", "phrase", "right", "document", "line")


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. docs/reference/analyses.md explains the columns.

    Attributes:
        table: For each value of the label in each part: `tokens`, `types`, `share` and `per_million` with
            their 95% intervals, the `log_ratio` to the other parts, and `p`.
        parts: The words, documents, tokens and types of each part.
        summary: What was compared, and the test of the whole table, with Cramér's V.
        examples: A few occurrences for each row of `table`.
        typical: The entries that are most typical of each part.
        notes: How the figures were made, and what limits them.
    """

    table: pl.DataFrame
    parts: pl.DataFrame
    summary: dict[str, Any]
    examples: pl.DataFrame
    typical: pl.DataFrame
    notes: list[str]

    def plot(self, path: str | Path) -> None:
        """Write each value's estimate in each part, with its interval, as one page.

        Args:
            path: The page's name, which ends in `.html`.

        Raises:
            InputError: The name does not end so, or its folder is missing.
        """
        by, label, where, measure = (self.summary[name] for name in ("by", "label", "where", "measure"))
        figure = comparison_figure(self.table, self.examples, by, label, measure)
        title = f"{label} by {by}" + (f", where {where}" if where else "")
        write_page(path, [figure], title=title, note=" ".join(self.notes))


@dataclass(frozen=True)
class Question:
    """The arguments of `lexicon.compare`."""

    by: str = "subcorpus"
    label: str = "relation"
    where: Where = None
    measure: str = "share"
    top: int | None = 30
    sample: Table | None = None
    entry_labels: bool = False

    def __post_init__(self) -> None:
        for name, choices in (("by", PARTITIONS), ("label", LABELS), ("measure", MEASURES)):
            if getattr(self, name) not in choices:
                raise InputError(f"`{name}` takes {', '.join(choices)}, not {getattr(self, name)!r}")
        if self.top is not None and self.top < 1:
            raise InputError(f"`top` must be 1 or more, not {self.top}")


def comparison(snapshot: Snapshot, asked: Question) -> Comparison:
    """Count, estimate and test."""
    filters = conditions(asked.where, COLUMNS)
    passages, notes = _passages(snapshot, asked.by, filters)
    needed = {asked.label, *(name for each in filters for name in each.columns)}
    scan = tokens_of(snapshot, needed, entry_labels=asked.entry_labels).with_row_index("row")
    scan = scan.with_columns(
        part=pl.col(asked.by).cast(pl.String), label=pl.col(asked.label).cast(pl.String).fill_null(NONE)
    )
    tokens = (
        scan.filter(passing(filters))
        .select("row", "part", "label", "key", "entry", "prep", "document", "place")
        .collect()
    )
    places = ["part", "document", "place"]
    tokens = tokens.join(passages.select(*places, "unit").unique(places), on=places)
    if tokens.is_empty():
        raise InputError(f"no nominal has {' and '.join(each.text for each in filters) or 'a ' + asked.by}")
    commonest = tokens.group_by("label").len().sort("len", "label", descending=[True, False])["label"]
    rare = dict.fromkeys(commonest[asked.top or len(commonest) :], OTHER)
    tokens = tokens.with_columns(value=pl.col("label").replace(rare))
    units = passages.group_by("unit", "part", maintain_order=True).agg(pl.sum("words"))
    units = units.join(
        tokens.group_by("unit").len("tokens"), on="unit", how="left", maintain_order="left"
    ).fill_null(0)

    error, remarks = _error(snapshot, asked, filters, scan, tokens, rare)
    table, test = cell_table(tokens, units, error, asked.measure)
    examples = cell_examples(tokens)
    contexts = scan.filter(pl.col("row").is_in(examples["row"].implode())).select("row", *_CONTEXT).collect()
    examples = table.select("part", "value").join(
        examples.join(contexts, on="row"), on=["part", "value"], maintain_order="left_right"
    )
    summary = {"by": asked.by, "label": asked.label, "where": " and ".join(each.text for each in filters)}
    summary |= {"measure": asked.measure}

    def named(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.with_columns(pl.col("part").cast(pl.Int32 if asked.by == "year" else pl.String))
        return rows.rename({"part": asked.by, "value": asked.label}, strict=False)

    return Comparison(
        named(table),
        named(_parts(passages, tokens)),
        summary | {"tokens": len(tokens)} | test,
        named(examples.select("part", "value", "tokens", *_CONTEXT, "key")),
        named(typical_entries(tokens, units)),
        [*remarks, *notes],
    )


def _passages(snapshot: Snapshot, by: str, filters: Sequence[Condition]) -> tuple[pl.DataFrame, list[str]]:
    """The passages that are compared, with their `part` and `unit`; and what to note of them."""
    passages = passage_words(snapshot).filter(
        passing(each for each in filters if each.columns <= set(OF_PASSAGES))
    )
    undated, notes = passages.filter(pl.col(by).is_null())["words"].sum(), []
    passages = with_units(passages.drop_nulls(by).with_columns(part=pl.col(by).cast(pl.String)))
    parts = passages.group_by("part", maintain_order=True).agg(pl.col("document").n_unique())
    if len(parts) < 2:
        found = f"only {parts['part'][0]!r}" if len(parts) else "none"
        cure = (
            "give each its own file or folder"
            if by == "subcorpus"
            else "date the texts, as docs/reference/input.md says"
        )
        cure = f"loosen the filter, or {cure}" if filters else cure
        raise InputError(f"a comparison needs two values of {by}, and there is {found}: {cure}")
    if undated:
        notes.append(f"Left out, because they have no {by}: {counted(int(undated), 'word')}.")
    if few := parts.filter(pl.col("document") < FEWEST_DOCUMENTS)["part"].to_list():
        notes.append(
            f"With under {FEWEST_DOCUMENTS} documents, blocks of paragraphs stand in for them: "
            f"{some_of(few)}. The figures then speak of these texts, and not of others like them."
        )
    return passages, notes


def _parts(passages: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    sizes = passages.group_by("part", maintain_order=True).agg(
        pl.sum("words"), documents=pl.col("document").n_unique(), units=pl.col("unit").n_unique()
    )
    counts = tokens.group_by("part").agg(tokens=pl.len(), types=pl.col("key").n_unique())
    parts = sizes.join(counts, on="part", how="left", maintain_order="left").fill_null(0)
    return parts.with_columns(per_million=1e6 * pl.col("tokens") / pl.col("words"))


def _error(
    snapshot: Snapshot,
    asked: Question,
    filters: Sequence[Condition],
    scan: pl.LazyFrame,
    tokens: pl.DataFrame,
    rare: dict[str, str],
) -> tuple[pl.DataFrame, list[str]]:
    """The `ERROR` of each cell: by the user's sample in the parts that it covers, and else as it is known."""
    error, notes = _known_error(snapshot, asked, tokens)
    error = error.with_columns(pl.col("value").replace(rare)).group_by("part", "value").sum()
    error = error.join(tokens.select("value").unique(), on="value", how="semi")
    if doubtful := sorted({name for each in filters for name in each.columns} & _PREDICTED):
        notes.append(f"The filter takes the predicted {' and '.join(doubtful)} as right.")
    if asked.sample is None:
        return error, notes
    if asked.label not in _PREDICTED:
        raise InputError(
            f"a sample corrects a label that is predicted, such as relation, and not {asked.label}"
        )
    allowed = snapshot.manifest.relations if asked.label == "relation" else None
    sample, lost = labelled_tokens(asked.sample, asked.label, scan, filters, allowed)
    sample = sample.select("row", "weight", pl.col("truth").replace(rare)).join(tokens, on="row")
    sample = sample.filter(pl.len().over("part") >= FEWEST_LABELLED)
    if sample.is_empty():
        raise InputError(
            f"a sample needs {FEWEST_LABELLED} labelled rows that pass the filter in one {asked.by} at least"
        )
    sampled = sampled_error(sample, pl.concat([tokens["value"], sample["truth"]]))
    right = (
        sample.filter(pl.col("truth") != EXCLUDED).select((pl.col("truth") == pl.col("value")).mean()).item()
        or 0
    )
    said = [
        f"The estimates are corrected by your {counted(len(sample), 'label')}. "
        f"The model agrees with {right:.0%} of those of nominals."
    ]
    if others := tokens.join(sample, on="part", how="anti")["part"].unique().sort().to_list():
        said += [f"Not corrected, with under {FEWEST_LABELLED} labels: {some_of(others)}.", *notes]
    return pl.concat([error.join(sample, on="part", how="anti"), sampled]), [*said, *lost]


def _known_error(snapshot: Snapshot, asked: Question, tokens: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    if asked.label not in _PREDICTED:
        return ERROR.to_frame(), []
    cure = "Label a random sample, and give it as --sample."
    if asked.entry_labels:
        return ERROR.to_frame(), [
            f"The labels are the entries'. Tables and decisions may cover the parts unevenly. {cure}"
        ]
    said = "The classifier labelled every token in its context, and none was looked up."
    confusion = None if snapshot.build.model else known_confusion(language(snapshot.build.lang), asked.label)
    if confusion is None:
        return ERROR.to_frame(), [
            f"{said} Its error in {asked.label} has not been measured, so the intervals leave it out. {cure}"
        ]
    return known_error(tokens, confusion), [
        f"{said} The intervals and tests allow for its error on model-labelled data."
    ]
