"""Makes the classifier that decides which candidates are nominals."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from lexicon.extraction.classifier import VERDICTS, verdict_scores
from lexicon.extraction.evidence import CROSS_BITS, SHAPES, Evidence
from lexicon.extraction.exclusions import FIXED, KEPT, UNATTACHED, verdicts
from lexicon.models.arithmetic import Matrix, softmax
from lexicon.models.network import Network
from lexicon.models.weights import Weights
from lexicon.resources.vectors import vector_table
from training.extraction_data import examples
from training.job import Job
from training.network import Trainable, arrays, fit, layer

WIDTH, INPUT, HIDDEN = 24, 128, 64
# How many examples of each origin a batch has.
BATCH = {"treebank": 32, "labelled": 128, "teacher": 224, "read": 48}
STEPS = 1000
OPTIMIZER = {"rate": 4e-3, "decay": 0.1}
# The student has a share of the members' dropout, and a multiple of their steps.
MEMBERS, STUDENT_NOISE, STUDENT_STEPS = 5, 0.25, 3
HELD_OUT = "markit-ud-(dev|test)|pud|parlamint"


class Learner:
    """The parameters of `verdict_scores`, and what only training needs.

    A word's row of `vectors` is learned as a projection of its vector plus a part of its own. The labelled
    table is no random sample of candidates, so it has a prior of its own in `labelling`.
    """

    def __init__(self, matrix: Matrix, examples: Evidence, *, noise: float) -> None:
        self._matrix, self._noise = torch.from_numpy(matrix - matrix.mean(axis=0)) * 10, noise
        inputs = examples.vectors.shape[1] * WIDTH + examples.counts.shape[1] + examples.facts.shape[1]
        self.parameters = {
            "vectors": torch.zeros(len(matrix), WIDTH),
            "shapes": torch.randn(SHAPES, WIDTH) * 0.2,
            "crosses": torch.zeros(1 << CROSS_BITS, len(VERDICTS)),
            "labelling": torch.zeros(len(VERDICTS) - UNATTACHED),
            **layer("projection", matrix.shape[1], WIDTH, bias=False),
            **layer("input", inputs, INPUT),
            **layer("hidden", INPUT, HIDDEN),
            **layer("output", HIDDEN, len(VERDICTS)),
        }

    def weights(self, words: NDArray[np.integer] | slice) -> dict[str, Tensor]:
        """The network's weights, with only these rows of `vectors`."""
        found = {
            name: value for name, value in self.parameters.items() if name not in ("projection", "labelling")
        }
        return found | {
            "vectors": self._matrix[words] @ self.parameters["projection"] + found["vectors"][words]
        }

    def scores(self, inputs: Evidence) -> Tensor:
        words, places = np.unique(inputs.vectors, return_inverse=True)
        return verdict_scores(Trainable(self.weights(words), self._noise), inputs._replace(vectors=places))

    def label_loss(self, batch: list[NDArray]) -> Tensor:
        """The negative log of the probability of all the verdicts that would be right."""
        right, labelled = map(torch.from_numpy, batch[-2:])
        prior = functional.pad(self.parameters["labelling"], (UNATTACHED, 0))
        scores = self.scores(Evidence(*batch[:-2])) + labelled[:, None] * prior
        return (scores.logsumexp(dim=1) - scores.masked_fill(~right, -1e4).logsumexp(dim=1)).mean()

    def distillation_loss(self, batch: list[NDArray]) -> Tensor:
        """The cross-entropy with the ensemble's probabilities."""
        return functional.cross_entropy(self.scores(Evidence(*batch[:-1])), torch.from_numpy(batch[-1]))


def train(job: Job, table: pl.DataFrame) -> dict[str, Matrix]:
    """Train an ensemble, then the shipped network on its mean answer, which owes less to luck."""
    torch.manual_seed(0)
    random, matrix, steps = (
        np.random.default_rng(0),
        np.array(vector_table(job.lang).matrix),
        job.steps(STEPS),
    )
    inputs, answers = _inputs(table), []
    labels = [table["right"].to_numpy(), (table["origin"] == "labelled").to_numpy()]
    for _ in range(MEMBERS):
        member, batches = Learner(matrix, inputs, noise=1), _batches([*inputs, *labels], table, steps, random)
        fit(member.parameters, member.label_loss, batches, steps=steps, **OPTIMIZER)
        answers.append(softmax(verdict_scores(Network(arrays(member.weights(slice(None)))), inputs)))
    student, steps = Learner(matrix, inputs, noise=STUDENT_NOISE), steps * STUDENT_STEPS
    batches = _batches([*inputs, np.mean(answers, axis=0, dtype=np.float32)], table, steps, random)
    fit(student.parameters, student.distillation_loss, batches, steps=steps, **OPTIMIZER)
    return arrays(student.weights(slice(None)))


def _inputs(table: pl.DataFrame) -> Evidence:
    return Evidence(*(table[name].to_numpy() for name in Evidence._fields))


def _batches(
    columns: list[NDArray], table: pl.DataFrame, steps: int, random: np.random.Generator
) -> Iterator[list[NDArray]]:
    """Batches with each origin's share of rows. An origin's rows are all used before any comes again."""
    drawn = []
    for origin, size in BATCH.items():
        pool = np.flatnonzero(table["origin"] == origin)
        rounds = [random.permutation(pool) for _ in range(steps * size // len(pool) + 1)]
        drawn.append(np.concatenate(rounds)[: steps * size].reshape(steps, size))
    for rows in np.hstack(drawn):
        yield [column[rows] for column in columns]


def report(table: pl.DataFrame, weights: dict[str, Matrix]) -> None:
    """Print how well held-out candidates are judged."""
    probabilities = softmax(verdict_scores(Network(weights), _inputs(table)))
    said, right = verdicts(probabilities, table["listed"].to_numpy()), table["right"].to_numpy()
    trees, labels = ((table["origin"] == origin).to_numpy() for origin in ("treebank", "labelled"))
    found, attached = said[trees] <= FIXED, right[trees, :UNATTACHED].any(axis=1)
    print(f"attachment F1 {2 * (found & attached).sum() / (found.sum() + attached.sum()):.3f}")
    kept, valid = said[labels] == KEPT, right[labels, KEPT]
    print(f"valid kept {kept[valid].mean():.3f}, X dropped {1 - kept[~valid].mean():.3f}")


def make(job: Job) -> None:
    table, counts = examples(job)
    held = pl.col("source").str.contains(HELD_OUT) & job.hold_out
    weights = train(job, table.filter(~held))
    job.save(Weights(weights | {"counts": counts}))
    if job.hold_out:
        report(table.filter(held), weights)
