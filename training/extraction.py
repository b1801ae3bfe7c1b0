"""Trains the classifier that decides which candidates are nominals, and writes its weights."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexicon.extraction.classifier import VERDICTS, WEIGHTS, Classifier, numbers
from lexicon.extraction.evidence import CROSS_BITS, SHAPES, Evidence
from lexicon.extraction.exclusions import FIXED, KEPT, UNATTACHED, verdicts
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vector_table
from lexicon.text.fast_tagger import WEIGHT_GRID, on_grid
from training.extraction_data import examples
from training.network import fit, half_weights

WIDTH, INPUT, HIDDEN = 24, 128, 64
# How many examples of each origin a batch has.
BATCH = {"treebank": 32, "labelled": 128, "teacher": 224}
DROPOUT, WORD_DROPOUT, CROSS_DROPOUT = 0.2, 0.15, 0.5
OPTIMIZER = {"rate": 4e-3, "decay": 0.1}
# The student has a share of the members' dropout, and a multiple of their steps.
MEMBERS, STUDENT_NOISE, STUDENT_STEPS = 5, 0.25, 3
HELD_OUT = "markit-ud-(dev|test)|pud|parlamint"

Weights = dict[str, NDArray[np.float16]]


class Network(nn.Module):
    """`Classifier`, and what only training needs: the words' vectors, and a correction for our labels."""

    def __init__(self, matrix: NDArray[np.float32], roles: int, numeric: int, *, noise: float) -> None:
        super().__init__()
        self.noise = noise
        self.matrix = torch.from_numpy(matrix - matrix.mean(axis=0)) * 10
        self.projection = nn.Linear(matrix.shape[1], WIDTH, bias=False)
        self.vectors, self.shapes = nn.Embedding(len(matrix), WIDTH), nn.Embedding(SHAPES, WIDTH)
        self.crosses = nn.Embedding(1 << CROSS_BITS, len(VERDICTS))
        self.input, self.hidden = nn.Linear(roles * WIDTH + numeric, INPUT), nn.Linear(INPUT, HIDDEN)
        self.output = nn.Linear(HIDDEN, len(VERDICTS))
        # The labelled table is no random sample of candidates, so it has a prior of its own.
        self.labelling = nn.Parameter(torch.zeros(len(VERDICTS) - UNATTACHED))
        for zeros in (self.vectors, self.crosses):
            nn.init.zeros_(zeros.weight)
        nn.init.normal_(self.shapes.weight, std=0.2)

    def forward(self, rows: Tensor, shapes: Tensor, crosses: Tensor, numeric: Tensor) -> Tensor:
        distinct, places = rows.unique(return_inverse=True)
        words = self.projection(self.matrix[distinct]) + self.vectors(distinct)
        words = self._dropped(nn.functional.embedding(places, words), WORD_DROPOUT) + self.shapes(shapes)
        values = self.input(torch.cat([words.flatten(1), numeric], dim=1)).relu()
        values = self.hidden(nn.functional.dropout(values, DROPOUT * self.noise)).relu()
        return self.output(values) + self._dropped(self.crosses(crosses), CROSS_DROPOUT).sum(dim=1)

    def _dropped(self, values: Tensor, share: float) -> Tensor:
        """Dropout of whole words or crosses."""
        return values * nn.functional.dropout(torch.ones(*values.shape[:2], 1), share * self.noise)

    def surprise(self, batch: list[Tensor]) -> Tensor:
        """The negative log of the chance of all the verdicts that would be right."""
        *inputs, right, labelled = batch
        scores = self(*inputs) + labelled[:, None] * nn.functional.pad(self.labelling, (UNATTACHED, 0))
        return (scores.logsumexp(dim=1) - scores.masked_fill(~right, -1e4).logsumexp(dim=1)).mean()

    def disagreement(self, batch: list[Tensor]) -> Tensor:
        """The cross-entropy with the chances that others gave."""
        *inputs, wanted = batch
        return nn.functional.cross_entropy(self(*inputs), wanted)

    @torch.no_grad()
    def arrays(self) -> Weights:
        """The weights that `Classifier` reads."""
        self.vectors.weight += self.projection(self.matrix)
        for weights in self.parameters():
            on_grid(weights.numpy(), WEIGHT_GRID)
        found = half_weights(self)
        tables = {name: found[f"{name}.weight"] for name in ("vectors", "shapes", "crosses")}
        return tables | {k: v for k, v in found.items() if k.startswith(("input", "hidden", "output"))}


def train(table: pl.DataFrame, lang: Language, *, steps: int) -> Weights:
    """Train several networks, then the shipped one on their mean answer, which owes less to luck."""
    torch.manual_seed(0)
    random, matrix = np.random.default_rng(0), np.array(vector_table(lang).matrix)
    numeric = numbers(table["counts"].to_numpy(), table["facts"].to_numpy())
    inputs = [*(table[name].to_numpy() for name in ("vectors", "shapes", "crosses")), numeric]
    labels = [table["right"].to_numpy(), (table["origin"] == "labelled").to_numpy()]
    sizes, answers = (inputs[0].shape[1], numeric.shape[1]), []
    for _ in range(MEMBERS):
        member = Network(matrix, *sizes, noise=1)
        fit(
            member,
            member.surprise,
            _batches([*inputs, *labels], table, steps, random),
            steps=steps,
            **OPTIMIZER,
        )
        answers.append(chances(table, member.arrays()))
    student, steps = Network(matrix, *sizes, noise=STUDENT_NOISE), steps * STUDENT_STEPS
    batches = _batches([*inputs, np.mean(answers, axis=0, dtype=np.float32)], table, steps, random)
    fit(student, student.disagreement, batches, steps=steps, **OPTIMIZER)
    return student.arrays()


def _batches(
    arrays: list[NDArray], table: pl.DataFrame, steps: int, random: np.random.Generator
) -> Iterator[list[Tensor]]:
    """Batches with each origin's share of rows. An origin's rows are all used before any comes again."""
    drawn = []
    for origin, size in BATCH.items():
        pool = np.flatnonzero(table["origin"] == origin)
        rounds = [random.permutation(pool) for _ in range(steps * size // len(pool) + 1)]
        drawn.append(np.concatenate(rounds)[: steps * size].reshape(steps, size))
    for rows in np.hstack(drawn):
        yield [torch.from_numpy(array[rows]) for array in arrays]


def chances(table: pl.DataFrame, weights: Weights) -> NDArray[np.float64]:
    """The classifier's answers for examples. These hold counts, so each count's slot is its own value."""
    evidence = Evidence(*(table[name].to_numpy() for name in Evidence._fields))
    return Classifier(weights | {"counts": np.arange(256, dtype=np.uint8)}).predict_proba(evidence)


def report(table: pl.DataFrame, weights: Weights) -> None:
    """Print how well held-out candidates are judged."""
    said, right = verdicts(chances(table, weights), table["listed"].to_numpy()), table["right"].to_numpy()
    trees, labels = ((table["origin"] == origin).to_numpy() for origin in ("treebank", "labelled"))
    found, attached = said[trees] <= FIXED, right[trees, :UNATTACHED].any(axis=1)
    print(f"attachment F1 {2 * (found & attached).sum() / (found.sum() + attached.sum()):.3f}")
    kept, valid = said[labels] == KEPT, right[labels, KEPT]
    print(f"valid kept {kept[valid].mean():.3f}, X dropped {1 - kept[~valid].mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/, treebanks/ and train.tsv")
    parser.add_argument("--teacher", type=Path, help="a folder that keeps spaCy's trees between runs")
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--hold-out", action="store_true", help="test on some of the treebanks")
    parser.add_argument("--output", type=Path)
    args, lang = parser.parse_args(), language("it")

    with TemporaryDirectory() as scratch:
        table, counts = examples(args.data, args.teacher or Path(scratch), lang)
    held = pl.col("source").str.contains(HELD_OUT) & args.hold_out
    weights = train(table.filter(~held), lang, steps=args.steps)
    np.savez_compressed(args.output or lang.file(WEIGHTS), allow_pickle=False, counts=counts, **weights)
    if args.hold_out:
        report(table.filter(held), weights)


if __name__ == "__main__":
    main()
