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
from lexicon.views.comparison.cells import (
    MEASURES,
    cell_examples,
    cell_table,
    commonest_first,
    typical_entries,
)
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
_HOW_TO_DIVIDE = {
    "subcorpus": "give each its own file or folder",
    "year": "date the texts, as docs/reference/input.md says",
}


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
            InputError: The name has another ending, or its folder is missing.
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
    """Count the tokens of each part, estimate their proportions, and test the differences."""
    filters = conditions(asked.where, COLUMNS)
    where = " and ".join(each.text for each in filters)
    passages, corpus_notes = _passages(snapshot, asked.by, filters)
    scan = _all_tokens(snapshot, asked, filters)
    tokens = _with_unit(scan.filter(passing(filters)), passages)
    if tokens.is_empty():
        raise InputError(f"no nominal has {where or 'a ' + asked.by}")
    labels = commonest_first(tokens, "label")
    rare = dict.fromkeys(labels[asked.top or len(labels) :], OTHER)
    tokens = tokens.with_columns(value=pl.col("label").replace(rare))
    units = _units(passages, tokens)

    error, error_notes = _known_error(snapshot, asked, tokens, rare)
    if any(asked.label in each.columns for each in filters):  # the filter has taken the label as right
        error, error_notes = error.clear(), []
    if asked.sample is not None:
        sample, sample_notes = _sample(snapshot, asked, filters, scan, tokens, rare)
        error, error_notes = _with_sample(error, error_notes, sample, tokens)
        error_notes += sample_notes
    table, test = cell_table(tokens, units, error, asked.measure)
    summary = {"by": asked.by, "label": asked.label, "where": where, "measure": asked.measure}

    def named(rows: pl.DataFrame) -> pl.DataFrame:
        rows = rows.with_columns(pl.col("part").cast(pl.Int32 if asked.by == "year" else pl.String))
        return rows.rename({"part": asked.by, "value": asked.label}, strict=False)

    return Comparison(
        named(table),
        named(_parts(passages, tokens)),
        summary | {"tokens": len(tokens)} | test,
        named(_examples(table, tokens, scan)),
        named(typical_entries(tokens, units)),
        [*error_notes, *_filter_notes(filters), *corpus_notes],
    )


def _passages(snapshot: Snapshot, by: str, filters: Sequence[Condition]) -> tuple[pl.DataFrame, list[str]]:
    """The passages that are compared, with their `part` and `unit`; and what to note of them."""
    of_passages = [each for each in filters if each.columns <= set(OF_PASSAGES)]
    passages = passage_words(snapshot).filter(passing(of_passages))
    undated, notes = passages.filter(pl.col(by).is_null())["words"].sum(), []
    passages = with_units(passages.drop_nulls(by).with_columns(part=pl.col(by).cast(pl.String)))
    parts = passages.group_by("part", maintain_order=True).agg(pl.col("document").n_unique())
    if len(parts) < 2:
        found = f"only {parts['part'][0]!r}" if len(parts) else "none"
        cure = f"loosen the filter, or {_HOW_TO_DIVIDE[by]}" if filters else _HOW_TO_DIVIDE[by]
        raise InputError(f"a comparison needs two values of {by}, and there is {found}: {cure}")
    if undated:
        notes.append(f"Left out, because they have no {by}: {counted(int(undated), 'word')}.")
    if few := parts.filter(pl.col("document") < FEWEST_DOCUMENTS)["part"].to_list():
        notes.append(
            f"With under {FEWEST_DOCUMENTS} documents, blocks of paragraphs stand in for them: "
            f"{some_of(few)}. The figures then speak of these texts, and not of others like them."
        )
    return passages, notes


def _all_tokens(snapshot: Snapshot, asked: Question, filters: Sequence[Condition]) -> pl.LazyFrame:
    """Every token before filtering, with the number of its `row`, and its `part` and `label` as text."""
    needed = {asked.label, *(name for each in filters for name in each.columns)}
    tokens = tokens_of(snapshot, needed, entry_labels=asked.entry_labels).with_row_index("row")
    return tokens.with_columns(
        part=pl.col(asked.by).cast(pl.String), label=pl.col(asked.label).cast(pl.String).fill_null(NONE)
    )


def _with_unit(tokens: pl.LazyFrame, passages: pl.DataFrame) -> pl.DataFrame:
    """The tokens that are in these passages, each with its passage's `unit`."""
    place = ["part", "document", "place"]
    found = tokens.select("row", "label", "key", "entry", "prep", *place).collect()
    return found.join(passages.select(*place, "unit").unique(place), on=place)


def _units(passages: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    """Each `unit` with its `part`, and its size in `words` and in `tokens`."""
    words = passages.group_by("unit", "part", maintain_order=True).agg(pl.sum("words"))
    counts = tokens.group_by("unit").len("tokens")
    return words.join(counts, on="unit", how="left", maintain_order="left").fill_null(0)


def _parts(passages: pl.DataFrame, tokens: pl.DataFrame) -> pl.DataFrame:
    sizes = passages.group_by("part", maintain_order=True).agg(
        pl.sum("words"), documents=pl.col("document").n_unique(), units=pl.col("unit").n_unique()
    )
    counts = tokens.group_by("part").agg(tokens=pl.len(), types=pl.col("key").n_unique())
    parts = sizes.join(counts, on="part", how="left", maintain_order="left").fill_null(0)
    return parts.with_columns(per_million=1e6 * pl.col("tokens") / pl.col("words"))


def _examples(table: pl.DataFrame, tokens: pl.DataFrame, scan: pl.LazyFrame) -> pl.DataFrame:
    """The `cell_examples` with their contexts, in the order of the table."""
    examples, cell = cell_examples(tokens), ["part", "value"]
    contexts = scan.filter(pl.col("row").is_in(examples["row"].implode())).select("row", *_CONTEXT).collect()
    found = table.select(cell).join(examples.join(contexts, on="row"), on=cell, maintain_order="left_right")
    return found.select(*cell, "tokens", *_CONTEXT, "key")


def _filter_notes(filters: Sequence[Condition]) -> list[str]:
    predicted = sorted({name for each in filters for name in each.columns} & _PREDICTED)
    return [f"The filter takes the predicted {' and '.join(predicted)} as right."] if predicted else []


def _known_error(
    snapshot: Snapshot, asked: Question, tokens: pl.DataFrame, rare: dict[str, str]
) -> tuple[pl.DataFrame, list[str]]:
    """The `ERROR` of each cell as we have measured it, if we have; and what to note."""
    if asked.label not in _PREDICTED:
        return ERROR.to_frame(), []
    cure = "Label a random sample, and give it as --sample."
    if asked.entry_labels:
        note = "The labels are the entries'. Tables and decisions may cover the parts unevenly."
        return ERROR.to_frame(), [f"{note} {cure}"]
    source = "The classifier labelled every token in its context, and none was looked up."
    confusion = None if snapshot.build.model else known_confusion(language(snapshot.build.lang), asked.label)
    if confusion is None:
        note = f"Its error in {asked.label} has not been measured, so the intervals leave it out."
        return ERROR.to_frame(), [f"{source} {note} {cure}"]
    error = known_error(tokens, confusion).with_columns(pl.col("value").replace(rare))
    error = error.group_by("part", "value").sum().join(tokens.select("value").unique(), "value", "semi")
    return error, [f"{source} The intervals and tests allow for its error on model-labelled data."]


def _sample(
    snapshot: Snapshot,
    asked: Question,
    filters: Sequence[Condition],
    scan: pl.LazyFrame,
    tokens: pl.DataFrame,
    rare: dict[str, str],
) -> tuple[pl.DataFrame, list[str]]:
    """The tokens that the user has labelled, in the parts that have enough of them; and what to note."""
    assert asked.sample is not None
    if asked.label not in _PREDICTED:
        raise InputError(
            f"a sample corrects a label that is predicted, such as relation, and not {asked.label}"
        )
    allowed = snapshot.manifest.relations if asked.label == "relation" else None
    sample, notes = labelled_tokens(asked.sample, asked.label, scan, filters, allowed)
    sample = sample.select("row", "weight", pl.col("truth").replace(rare)).join(tokens, on="row")
    sample = sample.filter(pl.len().over("part") >= FEWEST_LABELLED)
    if sample.is_empty():
        raise InputError(
            f"a sample needs {FEWEST_LABELLED} labelled rows that pass the filter in one {asked.by} at least"
        )
    return sample, notes


def _with_sample(
    known: pl.DataFrame, known_notes: list[str], sample: pl.DataFrame, tokens: pl.DataFrame
) -> tuple[pl.DataFrame, list[str]]:
    """The `ERROR` by the sample in the parts that it covers, and as `known` in the others; and its notes."""
    nominals = sample.filter(pl.col("truth") != EXCLUDED)
    agreement = nominals.select((pl.col("truth") == pl.col("value")).mean()).item() or 0
    notes = [
        f"The estimates are corrected by your {counted(len(sample), 'label')}. "
        f"The model agrees with {agreement:.0%} of those that are not X."
    ]
    if others := tokens.join(sample, on="part", how="anti")["part"].unique().sort().to_list():
        notes += [f"Not corrected, with under {FEWEST_LABELLED} labels: {some_of(others)}.", *known_notes]
    sampled = sampled_error(sample, tokens)
    return pl.concat([known.join(sample, on="part", how="anti"), sampled]), notes
