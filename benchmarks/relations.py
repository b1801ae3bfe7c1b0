"""Our learner beside the paper's system at equal training sizes, and the choice of a preposition.

    python benchmarks/relations.py SHARED

All is scored on SHARED/italian/dev.tsv, which is model-labelled. A row that cannot be read counts as wrong.
The paper's system is an SVM for each preposition on strings and supersenses, trained once for each layer.
Our learner starts from nothing, so that it has seen no more labelled nominals than the SVM.
"""

import sys
import time
from pathlib import Path

import polars as pl

import lexicon
from lexicon.relations import scores
from lexicon.relations.estimator import RelationClassifier
from lexicon.relations.labels import read_labelled
from lexicon.relations.layers import READING
from lexicon.relations.paper import SUPERSENSE_COLUMNS, CelliNissimClassifier, supersenses_of
from lexicon.relations.prepositions import preposition_probabilities
from lexicon.resources.languages import language

sys.path.append(str(Path(__file__).parents[1]))
from training.contexts import with_contexts
from training.job import Job
from training.recipes import Project

ITALIAN = language("it")
PAPER_ROWS = 1700
HEADINGS = ("relation", "low", "high", "macro-F1", "calibr.", "order", "head", "phrase type", "supersenses")


def readable(table: pl.DataFrame) -> pl.DataFrame:
    return read_labelled(table, ITALIAN).filter(pl.col("error").is_null())


def report(system: str, rows: int, dev: pl.DataFrame, found: pl.DataFrame, start: float) -> None:
    found = pl.concat([found, found.clear(len(dev) - len(found))]).with_columns(
        pl.col(pl.String).fill_null("")
    )
    marks = dev.select("relation").hstack(
        found.select(pl.col("^confidence$").fill_null(0), predicted="relation")
    )
    summary = scores.summary(marks)
    figures = [summary[name] for name in ("accuracy", "accuracy_low", "accuracy_high", "macro_f1")]
    figures.append(scores.calibration_error(scores.calibration(marks)) if "confidence" in found else None)
    figures += [(dev[layer] == found[layer]).mean() for layer in READING[1:]]
    figures.append(pl.concat([dev[name] == found[name] for name in SUPERSENSE_COLUMNS]).mean())
    cells = "".join(f"{'' if figure is None else f'{figure:.3f}':>12}" for figure in figures)
    print(f"{system:16}{rows:7,}{cells}{time.process_time() - start:8.1f}", flush=True)


def relations(data: Path, dev: pl.DataFrame) -> None:
    """`dev` has its readable rows first."""
    test = dev.filter(pl.col("error").is_null()).drop(*READING, *SUPERSENSE_COLUMNS, "type1", "type2")
    project = Project(data=data.parent)
    job = Job(project, project.recipe("it/relations"))
    table = with_contexts(job).filter(pl.col("relation") != "X")
    # The rows of SHARED/italian/train.tsv, which name no line of a corpus.
    unplaced = job.table("it-nominals").filter(pl.col("line").is_null())
    first = table.join(unplaced, on=["phrase", "source"], how="semi", maintain_order="left")
    print(f"{'system':16}{'rows':>7}{''.join(f'{heading:>12}' for heading in HEADINGS)}{'CPU s':>8}")
    for rows in (first.sample(PAPER_ROWS, seed=0), first, table):
        train = readable(rows)
        for source in ("lookup", "tagger"):
            start, system = time.process_time(), CelliNissimClassifier(supersenses="gold")
            seen, asked = (
                part.with_columns(supersenses_of(part, ITALIAN, source, True)) for part in (train, test)
            )
            for layer in READING:
                labelled = seen.drop_nulls(layer)
                found = system.fit(labelled, labelled[layer]).predict(asked)
                asked = asked.with_columns(pl.Series(layer, found.tolist()))
            report(f"paper, {source}", len(rows), dev, asked, start)
        start = time.process_time()
        model = RelationClassifier().fit(train, train["relation"]).model_
        blank = pl.DataFrame(schema=dict.fromkeys(READING, pl.String)).clear(len(test))
        report("ours", len(rows), dev, model.layers.decode(model.layer_probabilities(test), blank), start)
    start = time.process_time()
    report("ours, shipped", len(table), dev, lexicon.classify(test), start)


def prepositions(dev: pl.DataFrame) -> None:
    rows = dev.filter(pl.col("error").is_null())
    ours = pl.Series(ITALIAN.prepositions).gather(preposition_probabilities(rows, ITALIAN).argmax(axis=1))
    print(f"\nThe preposition, given the nouns and the relation, on {len(rows)} rows")
    for system, predicted in (('always "di"', pl.lit("di")), ("ours", ours)):
        summary = scores.summary(rows.select(relation="prep", predicted=predicted))
        figures = (
            "accuracy {accuracy:.3f} ({accuracy_low:.3f} to {accuracy_high:.3f}), macro-F1 {macro_f1:.3f}"
        )
        print(f"{system:16}{figures.format(**summary)}")


if __name__ == "__main__":
    folder = Path(sys.argv[1], "italian")
    gold = read_labelled(folder / "dev.tsv", ITALIAN).sort(pl.col("error").is_not_null(), maintain_order=True)
    relations(folder, gold)
    prepositions(gold)
