"""Remakes the fast tagger's weights: python -m training.tagger ../shared/italian, or --lang en

spaCy tags two million words, the lexicon corrects it, and the network learns from that, from the treebanks,
and from both cut into fragments and recased as headlines. English has its examples from `tagger_english.py`.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from lexicon.resources.languages import Language, language
from lexicon.resources.morphit import full_forms
from lexicon.resources.vectors import vector_table
from lexicon.text.distinct import factorize
from lexicon.text.fast_tagger import REACH, SURE, WEIGHT_GRID, WEIGHTS, FastTagger, on_grid, padded
from lexicon.text.word_features import features, vector_rows, word_types
from training import tagger_data as data
from training import tagger_english as english
from training.network import fit

UNNUMBERED = ["ADP", "ADV", "CCONJ", "INTJ", "NUM", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "X"]
TAGS = [(pos, number) for pos in data.NUMBERED for number in ("Sing", "Plur")]
TAGS += [(pos, "") for pos in ["VERB", "AUX", *UNNUMBERED]]
# Only English nouns have a number.
ENGLISH_TAGS = [*TAGS[:2], *((pos, "") for pos in [*data.NUMBERED[1:], *UNNUMBERED, "PART"])]
Tags = list[tuple[str, str]]
EMBEDDING, CODE, WINDOW, HIDDEN = 64, 40, 160, 64
GOLD_COPIES, PLURAL_COPIES, HOMOGRAPH_COPIES = 2, 4, 16
BATCH = 3072
# A feature met less often than this gets no weights.
RAREST = 12


class Network(nn.Module):
    """The layers of `FastTagger`, under the same names."""

    def __init__(self, n_features: int, n_dimensions: int, n_tags: int) -> None:
        super().__init__()
        self.embedding = nn.Parameter(torch.randn(n_features, EMBEDDING) * 0.02)
        if n_dimensions:
            self.small, self.capital = nn.Linear(n_dimensions, EMBEDDING), nn.Linear(n_dimensions, EMBEDDING)
        self.code, self.pad = nn.Linear(EMBEDDING, CODE), nn.Parameter(torch.zeros(1, CODE))
        self.prior = nn.Linear(CODE, n_tags)
        self.window, self.hidden = nn.Linear((2 * REACH + 1) * CODE, WINDOW), nn.Linear(WINDOW, HIDDEN)
        self.output = nn.Linear(HIDDEN, n_tags)

    def encode(self, ids: Tensor, *embedded: Tensor) -> Tensor:
        total = nn.functional.embedding_bag(ids, self.embedding, mode="sum")
        if embedded:
            total = total + self.small(embedded[0]) + self.capital(embedded[1])
        return self.code(total.relu())

    def in_context(self, windows: Tensor) -> Tensor:
        return self.output(self.hidden(self.window(windows).relu()).relu())


@dataclass
class Examples:
    """For each token, `types` is its row of `ids`, `rows` and `counts`, and `labels` its row of `allowed`."""

    names: list[str]
    ids: NDArray[np.int64]
    rows: NDArray[np.int32]
    counts: NDArray[np.int64]
    types: NDArray[np.intp]
    sentence: NDArray[np.int32]
    labels: NDArray[np.intp]
    allowed: NDArray[np.bool_]


def examples(words: pl.DataFrame, lang: Language, tags: Tags) -> Examples:
    lexicon = full_forms(lang)
    types, places = word_types(words, lang)
    named = [features(word, case, lexicon) for word, case in types.iter_rows()]
    counts: Counter[str] = Counter()
    for found, count in zip(named, np.bincount(places).tolist(), strict=True):
        for name in found:
            counts[name] += count
    names = sorted(name for name, count in counts.items() if count >= RAREST)
    ids = {name: place for place, name in enumerate(names, 1)}
    labels, label_places = factorize(words.select("pos", "number"))
    allowed = [
        [pos is None or (tag in pos.split("|") and number in (None, tag_number)) for tag, tag_number in tags]
        for pos, number in labels.with_columns(number=_with_numberless_verbs()).iter_rows()
    ]
    return Examples(
        names,
        np.array([[ids.get(name, 0) for name in found] for found in named]),
        vector_rows(types, lang),
        np.array([counts[found[0]] for found in named]),
        places,
        words["sentence"].to_numpy(),
        label_places,
        np.array([row if any(row) else [True] * len(tags) for row in allowed]),
    )


def _with_numberless_verbs() -> pl.Expr:
    """A verb without a number has none, as an infinitive; of other words, we just do not know it."""
    return pl.col("number").fill_null(pl.when(pl.col("pos").is_in(["VERB", "AUX"])).then(pl.lit("")))


def batches(sentence: NDArray[np.int32], random: np.random.Generator) -> Iterator[NDArray[np.intp]]:
    """The rows of whole sentences, shuffled, without end."""
    sizes = np.bincount(sentence)
    starts = sizes.cumsum() - sizes
    while True:
        order = random.permutation(len(sizes))
        for chosen in np.array_split(order, len(sentence) // BATCH):
            ends = sizes[chosen].cumsum()
            yield np.repeat(starts[chosen] - ends + sizes[chosen], sizes[chosen]) + np.arange(ends[-1])


def train(words: pl.DataFrame, lang: Language, *, epochs: float, tags: Tags = TAGS) -> dict[str, NDArray]:
    """The arrays of `tagger.npz`."""
    torch.manual_seed(0)
    random, known = np.random.default_rng(0), examples(words, lang, tags)
    matrix = torch.tensor(vector_table(lang).matrix) if lang.spacy_vectors else torch.zeros(1, 0)
    network = Network(len(known.names) + 1, matrix.shape[1], len(tags))
    penalties = torch.where(torch.tensor(known.allowed), 0.0, -1e4)

    def loss(batch: NDArray[np.intp]) -> Tensor:
        types, places = np.unique(known.types[batch], return_inverse=True)
        ids, rows = known.ids[types], known.rows[types]
        # Hide rare words, and now and then a vector, so that the network learns to do without them.
        ids[random.random(len(types)) < 12 / (12 + known.counts[types]), 0] = 0
        rows[random.random(len(types)) < 1 / (6 + known.counts[types])] = len(matrix) - 1
        codes = network.encode(torch.tensor(ids), *(matrix.index_select(0, torch.tensor(r)) for r in rows.T))
        priors = network.prior(codes).index_select(0, torch.tensor(places))
        barred = penalties[known.labels[batch]]
        top = priors.detach().topk(2).values.numpy()
        unsure = np.flatnonzero((top[:, 0] - top[:, 1] < SURE + 1) | (random.random(len(batch)) < 0.03))
        row, centres = padded(places, known.sentence[batch], len(types))
        window = torch.tensor(row[centres[unsure, None] + np.arange(-REACH, REACH + 1)].ravel())
        windows = torch.cat([codes, network.pad]).index_select(0, window).view(len(unsure), -1)
        scores = network.in_context(windows) + priors[unsure]
        return (_surprise(scores, barred[unsure]) + 0.5 * _surprise(priors, barred)) / len(batch)

    steps = int(epochs * len(words) / BATCH)
    fit(network, loss, batches(known.sentence, random), steps=steps, rate=5e-3, decay=0.05)
    arrays = {name: on_grid(value.numpy(), WEIGHT_GRID) for name, value in network.state_dict().items()}
    return {name: value.astype(np.float16) for name, value in arrays.items()} | {
        "features": np.frombuffer("\n".join(known.names).encode(), dtype=np.uint8),
        "tags": np.array(tags),
    }


def _surprise(scores: Tensor, barred: Tensor) -> Tensor:
    """Cross-entropy for labels that allow several tags."""
    return (scores.logsumexp(1) - (scores + barred).logsumexp(1)).sum()


def mixture(teacher: pl.DataFrame, gold: pl.DataFrame, lang: Language) -> pl.DataFrame:
    """All the examples. Treebanks come with della split too, as tokenized input has it."""
    random = np.random.default_rng(0)
    gold = data.harmonized(gold, lang)
    written, split = data.numbered(data.as_written(gold), lang), data.numbered(gold, lang)
    prose = data.joined([data.corrected(teacher, lang), *[written] * GOLD_COPIES, split])
    prose = data.joined([prose, *[data.noun_homographs(prose, lang)] * HOMOGRAPH_COPIES])
    prose = data.with_common_institutions(prose)
    labelled = lang.table("nominals.tsv").filter(pl.col("relation") != "X")["phrase"].to_list()
    terms = data.typed_phrases([], lang)
    plurals = data.homograph_plurals(terms, lang)
    fragments = data.fragments(prose, 0.25, random)
    short = data.joined([fragments, data.typed_phrases(labelled, lang), terms, *[plurals] * PLURAL_COPIES])
    return data.joined(
        [prose, short, data.headlines(prose, 0.04, random), data.headlines(short, 0.4, random)]
    )


def report(name: str, gold: pl.DataFrame, tags: pl.DataFrame) -> None:
    """Print the accuracy of UPOS, and the F1 of nouns next to a preposition: those that extraction needs."""
    beside = (gold["pos"].shift(1) == "ADP") | (gold["pos"].shift(-1) == "ADP")
    right, said = (beside & (table["pos"] == "NOUN") for table in (gold, tags))
    f1 = 2 * (right & said).sum() / (right.sum() + said.sum())
    print(f"{name}: UPOS {(gold['pos'] == tags['pos']).mean():.4f}, nouns by a preposition {f1:.4f}")


def _italian(teacher: pl.DataFrame, lang: Language, args: argparse.Namespace) -> dict[str, NDArray]:
    gold = data.gold_words(args.data / "treebanks", lang)
    held = (pl.col("sentence") // 20 % 5 == 0) & args.hold_out
    arrays = train(mixture(teacher, gold.filter(~held), lang), lang, epochs=args.epochs)
    if args.hold_out:
        test = data.as_written(gold.filter(held))
        report("fast", test, FastTagger(lang, arrays).tag(test.drop("pos")))
        report("spaCy", test, data.spacy_tags(test, lang))
    return arrays


def _english(teacher: pl.DataFrame, lang: Language, args: argparse.Namespace) -> dict[str, NDArray]:
    """A fiftieth of the sentences is always held out, since nothing else tests these weights."""
    held = pl.col("sentence") // 100 % 50 == 0
    arrays = train(english.mixture(teacher.filter(~held), lang), lang, epochs=args.epochs, tags=ENGLISH_TAGS)
    test = teacher.filter(held)
    english.report(test, FastTagger(lang, arrays).tag(test.drop("pos")))
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="the folder that holds corpus/ and treebanks/")
    parser.add_argument("--lang", choices=["it", "en"], default="it")
    parser.add_argument("--teacher", type=Path, help="a Parquet file that keeps spaCy's tags between runs")
    parser.add_argument("--epochs", type=float, default=8)
    parser.add_argument("--hold-out", action="store_true", help="test on a fifth of the treebanks")
    parser.add_argument("--output", type=Path)
    args = parser.parse_args()
    lang = language(args.lang)
    if args.lang == "it" and not args.data:
        parser.error("Italian needs the folder of its data")

    if args.teacher and args.teacher.exists():
        teacher = pl.read_parquet(args.teacher)
    else:
        teacher = (
            english.teacher_words(lang)
            if args.lang == "en"
            else data.teacher_words(args.data / "corpus", lang)
        )
        if args.teacher:
            teacher.write_parquet(args.teacher)
    arrays = (_english if args.lang == "en" else _italian)(teacher, lang, args)
    np.savez_compressed(args.output or lang.file(WEIGHTS), allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
