"""The teacher of Italian tags and attachments: XLM-R, fine-tuned on the treebanks.

It reads words as they are written, so *della* is one. It picks each word's head among all the words of the
sentence (Zhang, Cheng & Lapata 2017), which is enough for attachments, though it may give no tree.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from lexicon.models.arithmetic import Indices
from lexicon.models.vocabulary import indices
from lexicon.resources.cache import cached
from lexicon.resources.downloads import Release, release
from lexicon.text.tokenizer import tokenize
from training.corpora import ITALIAN, TREEBANKS, texts_of
from training.encoder import WIDTH, Encoder, learned, tokenizer_of
from training.job import Job
from training.network import fit
from training.recipes import digest
from training.treebanks import as_written, gold_words, harmonized

ENCODER = "xlm-roberta"
_CLASSES = ("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PRON", "PROPN", "PUNCT")
_CLASSES += ("SCONJ", "SYM", "VERB", "X")
_NUMBERS = ("", "Sing", "Plur")
# Syntax is clearest in the middle layers, so the top ones are left off.
_LAYERS, _FROZEN, _ARC_WIDTH = 8, 2, 256
_EPOCHS, _RATE, _OUTPUT_SCALE = 6, 1.6e-4, 4
_TOKENS_IN_TRAINING, _TOKENS_IN_USE = 480, 2048
# A longer sentence is read in pieces, and a longer word by its first tokens.
_LONGEST_SENTENCE, _LONGEST_WORD, _FARTHEST = 80, 4, 12
_START, _PAD, _END = 0, 1, 2
_TRIAL_WORDS = 300


class _Batch(NamedTuple):
    """`firsts` has the first token of the root and of each word, and `rows` each word's row, or -1."""

    ids: Tensor
    firsts: Tensor
    rows: Indices


class _Parser(nn.Module):
    def __init__(self, source: Release) -> None:
        super().__init__()
        self.encoder = Encoder(source, layers=_LAYERS, frozen=_FROZEN)
        self.tags = nn.Linear(WIDTH, len(_CLASSES) + len(_NUMBERS))
        self.arcs = nn.Linear(WIDTH, 2 * _ARC_WIDTH + 2 * _FARTHEST + 1)

    def forward(self, batch: _Batch) -> tuple[Tensor, ...]:
        """For each word, the scores of its classes, of its numbers, and of each head. The root is first."""
        states = self.encoder(batch.ids, batch.ids == _PAD)
        words = states.gather(1, batch.firsts[..., None].expand(-1, -1, WIDTH))
        dependents, heads, distances = self.arcs(words).split([_ARC_WIDTH, _ARC_WIDTH, 2 * _FARTHEST + 1], 2)
        places, present = torch.arange(words.shape[1]), torch.from_numpy(batch.rows >= 0)
        offsets = (places - places[:, None]).clip(-_FARTHEST, _FARTHEST) + _FARTHEST
        arcs = dependents @ heads.mT / 4 + distances.gather(2, offsets.expand(len(words), -1, -1))
        arcs = arcs.masked_fill(~functional.pad(present, (1, 0), value=True)[:, None], -1e4)
        tags = _OUTPUT_SCALE * self.tags(words[:, 1:][present])
        return *tags.split([len(_CLASSES), len(_NUMBERS)], 1), arcs[:, 1:][present]


def taught_words(job: Job, name: str) -> pl.DataFrame:
    """The words of the lines that the teacher reads of a source, with `pos`, `number` and `head`.

    `passage` is the number of the line, and `head` is the `start` of the word's head, or -1.
    """
    step = ITALIAN[name]
    lines = texts_of(job, name)[::step]
    words = tokenize(lines, job.lang).with_columns(pl.col("passage") * step)
    tokens = words.select(pl.concat_str("sentence", "form", separator=" ")).to_series()
    return words.hstack(job.kept("syntax", [ENCODER, *TREEBANKS], tokens, lambda: _answers(job, words)))


def _answers(job: Job, words: pl.DataFrame) -> pl.DataFrame:
    """A trial asks about a few words, and gives their answers to all."""
    source, asked = _source(job), words.head(_TRIAL_WORDS) if job.trial else words
    model, found = _parser(source, _learned(job)), np.zeros((3, len(asked)), np.int64)
    with torch.no_grad():
        for batch in _batches(asked, source, _TOKENS_IN_USE, np.random.default_rng(0)):
            present = batch.rows >= 0
            classes, numbers, heads = (scores.argmax(1).numpy() for scores in model(batch))
            heads = np.where(heads > 0, batch.rows[present.nonzero()[0], heads - 1], -1)
            found[:, batch.rows[present]] = classes, numbers, heads
    classes, numbers, heads = found[:, np.arange(len(words)) % len(asked)]
    return pl.DataFrame(
        {
            "pos": pl.Series(_CLASSES)[classes],
            "number": pl.Series(_NUMBERS)[numbers].replace("", None),
            "head": np.where(heads >= 0, words["start"].to_numpy()[heads].astype(np.int32), -1),
        }
    )


def _source(job: Job) -> Release:
    return release(str(job.source(ENCODER).release))


_parsers: dict[Path, _Parser] = {}


def _parser(source: Release, folder: Path) -> _Parser:
    if folder not in _parsers:
        _parsers[folder] = _Parser(source).eval()
        _parsers[folder].load_state_dict(load_file(folder / "model.safetensors"), strict=False)
    return _parsers[folder]


def _learned(job: Job) -> Path:
    """The cache's folder with the teacher's weights."""
    key = digest(job.digests[name].encode() for name in (ENCODER, *TREEBANKS))
    return cached(f"teacher-treebanks-{key}", lambda draft: _learn(job, draft))


def _learn(job: Job, folder: Path) -> None:
    torch.manual_seed(0)
    gold = as_written(harmonized(gold_words(job), job.lang)).with_row_index("row")
    starts = gold.select("sentence", head="start", head_row="row")
    gold = gold.join(starts, on=["sentence", "head"], how="left", maintain_order="left")
    gold = gold.head(_TRIAL_WORDS) if job.trial else gold
    allowed = torch.tensor(
        gold.select(
            pl.col("pos").str.split("|").list.contains(name).alias(name) for name in _CLASSES
        ).to_numpy()
    )
    numbers = torch.tensor(indices(gold["number"].fill_null(""), _NUMBERS))
    heads, model = gold["head_row"].cast(pl.Int64).fill_null(-1).to_numpy(), _Parser(_source(job))

    def loss(batch: _Batch) -> Tensor:
        present = batch.rows >= 0
        rows, (classes, said_numbers, arcs) = batch.rows[present], model(batch)
        # The root is the first column. It also takes a word whose head is in another piece.
        is_head = (batch.rows[present.nonzero()[0]] == heads[rows, None]) & (heads[rows, None] >= 0)
        wanted = torch.tensor(np.where(is_head.any(axis=1), is_head.argmax(axis=1) + 1, 0))
        right = classes.masked_fill(~allowed[rows] & allowed[rows].any(1, keepdim=True), -1e4)
        of_tags = (classes.logsumexp(1) - right.logsumexp(1)).mean()
        of_numbers = functional.cross_entropy(said_numbers, numbers[rows])
        return of_tags + of_numbers / 2 + functional.cross_entropy(arcs, wanted)

    random, epochs = np.random.default_rng(0), 1 if job.trial else _EPOCHS
    batches = [
        each for _ in range(epochs) for each in _batches(gold, _source(job), _TOKENS_IN_TRAINING, random)
    ]
    fit(learned(model), loss, batches, steps=len(batches), rate=_RATE)
    save_file(learned(model), folder / "model.safetensors")


def _batches(
    words: pl.DataFrame, source: Release, size: int, random: np.random.Generator
) -> Iterator[_Batch]:
    """Sentences of about one length, with about `size` tokens in all, in a random order."""
    tokenizer = tokenizer_of(source)

    @cache
    def tokens_of(form: str) -> list[int]:
        return list(tokenizer.encode(form, padding=None).ids)[1:-1][:_LONGEST_WORD] or [_END]

    tokens = list(map(tokens_of, words["form"]))
    place = pl.int_range(pl.len()).over("sentence")
    openings = words.select((place % _LONGEST_SENTENCE == 0).arg_true()).to_series().to_numpy()
    pieces = np.split(np.arange(len(words)), openings[1:])
    lengths = np.add.reduceat(list(map(len, tokens)), openings) + 2
    order = np.argsort(lengths + 3 * random.random(len(lengths)))
    groups = np.split(order, np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1)
    for group in map(groups.__getitem__, random.permutation(len(groups))):
        ids, rows = (
            np.full((len(group), lengths[group].max()), _PAD),
            np.full((len(group), max(len(pieces[at]) for at in group)), -1),
        )
        firsts = np.zeros((len(group), rows.shape[1] + 1), np.int64)
        for line, piece in enumerate(pieces[at] for at in group):
            ids[line, : lengths[group[line]]] = [
                _START,
                *(token for row in piece for token in tokens[row]),
                _END,
            ]
            rows[line, : len(piece)] = piece
            firsts[line, 1 : len(piece) + 1] = np.cumsum([1, *(len(tokens[row]) for row in piece[:-1])])
        yield _Batch(torch.from_numpy(ids), torch.from_numpy(firsts), rows)
