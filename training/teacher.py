"""Fine-tunes a large pretrained encoder on short phrases, so that it can label others for a small model."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.resources.cache import cached
from lexicon.resources.downloads import release
from training.encoder import WIDTH, Encoder, learned, tokenizer_of
from training.job import Job
from training.network import fit
from training.recipes import digest

# At first this many layers stay as they are, which saves a third of the time.
_FROZEN = 6
_BATCH, _RATE, _LATER_RATE, _SMOOTHING = 64, 1.2e-4, 7e-5, 0.04
# The output starts from nothing, and must learn faster than the rest.
_OUTPUT_SCALE = 4


class _Classifier(nn.Module):
    """The encoder, with scores from its vectors of the first token, the last, and the whole phrase."""

    def __init__(self, encoder: Encoder, outputs: int) -> None:
        super().__init__()
        self.encoder, self.output = encoder, nn.Linear(3 * WIDTH, outputs)
        nn.init.zeros_(self.output.weight)

    def forward(self, ids: Tensor) -> Tensor:
        states = self.encoder(ids)
        return _OUTPUT_SCALE * self.output(torch.cat([states[:, 1], states[:, -2], states.mean(1)], 1))


class Teacher:
    """An encoder that learns some labelled phrases. What it learns and answers is kept in the user's cache.

    Args:
        job: Has the encoder among its inputs.
        encoder: The name of that input.
        phrases: The training data, which is seen once.
        targets: For each phrase, the probability of each output. A layer with no label is all zeros.
        spans: Where each layer lies among the outputs.
        after: A teacher to go on from, with every layer free to learn.
    """

    def __init__(
        self,
        job: Job,
        encoder: str,
        phrases: pl.Series,
        targets: Matrix,
        spans: Iterable[slice],
        after: "Teacher | None" = None,
    ) -> None:
        self._release = release(str(job.source(encoder).release))
        self._phrases, self._targets, self._spans, self._after = phrases, targets, list(spans), after
        inputs = [after._name if after else self._release.version, *phrases]
        self._name = f"teacher-{encoder}-{digest([targets.tobytes(), *map(str.encode, inputs)])}"

    def probabilities(self, phrases: pl.Series) -> Matrix:
        """For each phrase, the probability of each class of each layer."""
        folder, asked = cached(self._name, self._learn), phrases.to_frame("phrase")
        empty = pl.DataFrame(schema={"phrase": pl.String, "answer": pl.Array(pl.Float32, self._outputs)})
        known = pl.concat([empty, *map(pl.read_parquet, folder.glob("*.parquet"))])
        if len(new := asked.join(known, on="phrase", how="anti").unique().sort("phrase")):
            new = new.with_columns(answer=self._answers(new["phrase"], folder))
            new.write_parquet(folder / f"{len(known)}.parquet")
            known = pl.concat([known, new])
        return asked.join(known, on="phrase", maintain_order="left")["answer"].to_numpy(writable=True)

    @property
    def _outputs(self) -> int:
        return self._targets.shape[1]

    def _pretrained(self) -> _Classifier:
        model = _Classifier(Encoder(self._release, frozen=0 if self._after else _FROZEN), self._outputs)
        if self._after:
            weights = load_file(cached(self._after._name, self._after._learn) / "model.safetensors")
            model.load_state_dict(weights, strict=False)
        return model

    def _learn(self, folder: Path) -> None:
        torch.manual_seed(0)
        model, random, targets = self._pretrained(), np.random.default_rng(0), torch.tensor(self._targets)

        def loss(batch: tuple[Indices, Tensor]) -> Tensor:
            rows, scores = batch[0], model(batch[1])
            total = torch.zeros(())
            for span in self._spans:
                wanted = targets[rows, span]
                wanted = (1 - _SMOOTHING) * wanted + _SMOOTHING * wanted.mean(1, keepdim=True)
                total = total + functional.cross_entropy(scores[:, span], wanted, reduction="sum")
            return total / _BATCH

        batches = list(self._batches(self._phrases, random))
        fit(learned(model), loss, batches, steps=len(batches), rate=_LATER_RATE if self._after else _RATE)
        save_file(learned(model), folder / "model.safetensors")

    def _answers(self, phrases: pl.Series, folder: Path) -> Matrix:
        model, found = self._pretrained().eval(), np.empty((len(phrases), self._outputs), np.float32)
        model.load_state_dict(load_file(folder / "model.safetensors"), strict=False)
        with torch.inference_mode():
            for rows, ids in self._batches(phrases, np.random.default_rng(0), 4 * _BATCH):
                scores = model(ids)
                found[rows] = torch.cat([scores[:, span].softmax(1) for span in self._spans], 1).numpy()
        return found

    def _batches(
        self, phrases: Sequence[str] | pl.Series, random: np.random.Generator, size: int = _BATCH
    ) -> Iterator[tuple[Indices, Tensor]]:
        """Rows and their tokens, shuffled. Phrases of one length go together, so that none is padded."""
        tokenizer = tokenizer_of(self._release)
        # Without a space before it, a word has other tokens than it has in running text.
        ids = [tokenizer.encode(f" {phrase}", padding=None).ids for phrase in phrases]
        lengths, batches = np.array(list(map(len, ids))), []
        for length in np.unique(lengths):
            alike = random.permutation(np.flatnonzero(lengths == length))
            batches += np.array_split(alike, -(-len(alike) // size))
        for place in random.permutation(len(batches)):
            yield batches[place], torch.tensor([ids[row] for row in batches[place]])
