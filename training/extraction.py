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
from lexicon.extraction.exclusions import FIXED, KEPT, verdicts
from lexicon.resources.languages import Language, language
from lexicon.resources.vectors import vectors
from lexicon.text.fast_tagger import WEIGHT_GRID, on_grid
from training.extraction_data import ORIGINS, examples
from training.network import fit, half_weights

WIDTH, INPUT, HIDDEN = 24, 128, 64
# How many examples of each origin a batch has.
BATCH = {"treebank": 32, "labelled": 128, "teacher": 224}
DROPOUT, WORD_DROPOUT, CROSS_DROPOUT = 0.2, 0.15, 0.5
HELD_OUT = "markit-ud-(dev|test)|pud|parlamint"


class Network(nn.Module):
    """`Classifier`, and what only training needs: the words' vectors, and a correction for each origin's habits."""

    def __init__(self, matrix: NDArray[np.float32], roles: int, numeric: int) -> None:
        super().__init__()
        self.matrix = torch.from_numpy(matrix - matrix.mean(axis=0)) * 10
        self.projection = nn.Linear(matrix.shape[1], WIDTH, bias=False)
        self.vectors, self.shapes = nn.Embedding(len(matrix), WIDTH), nn.Embedding(SHAPES, WIDTH)
        self.crosses = nn.Embedding(1 << CROSS_BITS, len(VERDICTS))
        self.input, self.hidden = nn.Linear(roles * WIDTH + numeric, INPUT), nn.Linear(INPUT, HIDDEN)
        self.output, self.teacher = nn.Linear(HIDDEN, len(VERDICTS)), nn.Linear(HIDDEN, len(VERDICTS))
        # The labelled table was sampled with an eye to attachment, so it has a prior of its own.
        self.sampling = nn.Parameter(torch.zeros(len(VERDICTS) - FIXED - 1))
        for zeros in (self.vectors, self.crosses, self.teacher):
            nn.init.zeros_(zeros.weight)
        nn.init.normal_(self.shapes.weight, std=0.2)

    def loss(self, batch: list[Tensor]) -> Tensor:
        """The negative log of the chance of all the verdicts that would be right."""
        rows, shapes, crosses, numeric, right, origin = batch
        distinct, places = rows.unique(return_inverse=True)
        words = nn.functional.embedding(
            places, self.projection(self.matrix[distinct]) + self.vectors(distinct)
        )
        words = _dropped(words, WORD_DROPOUT) + self.shapes(shapes)
        values = self.input(torch.cat([words.flatten(1), numeric], dim=1)).relu()
        values = self.hidden(nn.functional.dropout(values, DROPOUT)).relu()
        scores = self.output(values) + _dropped(self.crosses(crosses), CROSS_DROPOUT).sum(dim=1)
        scores = scores + (origin == ORIGINS.index("teacher"))[:, None] * self.teacher(values)
        sampling = nn.functional.pad(self.sampling, (FIXED + 1, 0))
        scores = scores + (origin == ORIGINS.index("labelled"))[:, None] * sampling
        return (scores.logsumexp(dim=1) - scores.masked_fill(~right, -1e4).logsumexp(dim=1)).mean()

    @torch.no_grad()
    def arrays(self) -> dict[str, NDArray[np.float16]]:
        """The weights that `Classifier` reads."""
        self.vectors.weight += self.projection(self.matrix)
        for weights in self.parameters():
            on_grid(weights.numpy(), WEIGHT_GRID)
        found = half_weights(self)
        tables = {name: found[f"{name}.weight"] for name in ("vectors", "shapes", "crosses")}
        return tables | {k: v for k, v in found.items() if k.startswith(("input", "hidden", "output"))}


def _dropped(values: Tensor, share: float) -> Tensor:
    """Dropout of whole words or crosses."""
    return values * nn.functional.dropout(torch.ones(*values.shape[:2], 1), share)


def train(table: pl.DataFrame, lang: Language, *, steps: int) -> dict[str, NDArray[np.float16]]:
    """The weights that fit these examples."""
    torch.manual_seed(0)
    numeric = numbers(table["counts"].to_numpy(), table["facts"].to_numpy())
    origin = table["origin"].cast(pl.Enum(ORIGINS)).to_physical().to_numpy()
    inputs = [table[name].to_numpy() for name in ("vectors", "shapes", "crosses")]
    tensors = [torch.tensor(array) for array in (*inputs, numeric, table["right"].to_numpy(), origin)]

    def batches() -> Iterator[list[Tensor]]:
        random = np.random.default_rng(0)
        pools = [(np.flatnonzero(origin == ORIGINS.index(name)), size) for name, size in BATCH.items()]
        drawn = [
            np.concatenate([random.permutation(pool) for _ in range(steps * size // len(pool) + 1)])
            for pool, size in pools
        ]
        for rows in np.hstack(
            [d[: steps * size].reshape(steps, size) for d, (_, size) in zip(drawn, pools, strict=True)]
        ):
            yield [tensor[torch.from_numpy(rows)] for tensor in tensors]

    network = Network(np.array(vectors(lang).matrix), inputs[0].shape[1], numeric.shape[1])
    fit(network, network.loss, batches(), steps=steps, rate=4e-3, decay=0.1)
    return network.arrays()


def chances(table: pl.DataFrame, weights: dict[str, NDArray[np.float16]]) -> NDArray[np.float64]:
    """The classifier's answers for examples. These hold their counts, so each count's slot is its own value."""
    evidence = Evidence(*(table[name].to_numpy() for name in Evidence._fields))
    return Classifier(weights | {"counts": np.arange(256, dtype=np.uint8)}).predict_proba(evidence)


def report(table: pl.DataFrame, weights: dict[str, NDArray[np.float16]]) -> None:
    """Print how well held-out candidates are judged."""
    said, right = verdicts(chances(table, weights), table["listed"].to_numpy()), table["right"].to_numpy()
    trees, labels = ((table["origin"] == origin).to_numpy() for origin in ("treebank", "labelled"))
    found, attached = said[trees] <= FIXED, right[trees, FIXED]
    print(f"attachment F1 {2 * (found & attached).sum() / (found.sum() + attached.sum()):.3f}")
    kept, valid = said[labels] == KEPT, right[labels, KEPT]
    print(f"valid kept {kept[valid].mean():.3f}, X dropped {1 - kept[~valid].mean():.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/, treebanks/ and train.tsv")
    parser.add_argument("--teacher", type=Path, help="a folder that keeps spaCy's trees between runs")
    parser.add_argument("--steps", type=int, default=2000)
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
