"""Makes the fast tagger.

A teacher tags over a million words, the lexicon corrects it, and the network learns from that, from the
treebanks, and from both cut into fragments and recased as headlines. `tagger_english.py` is for English.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexicon.models.weights import Weights
from lexicon.resources.languages import Language
from lexicon.resources.morphit import full_forms
from lexicon.resources.vectors import VECTORS, vector_table
from lexicon.text.distinct import factorize
from lexicon.text.fast_tagger import REACH, SURE, FastTagger, context_scores, word_codes
from lexicon.text.word_features import features, vector_rows, word_types
from training import tagger_data as data
from training import tagger_english as english
from training.corpora import ITALIAN, at_hand
from training.job import Job
from training.network import Parameters, Trainable, arrays, fit, layer
from training.treebank_teacher import taught_words
from training.treebanks import as_written, gold_words, harmonized

UNNUMBERED = ["ADP", "ADV", "CCONJ", "INTJ", "NUM", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "X"]
TAGS = [(pos, number) for pos in data.NUMBERED for number in ("Sing", "Plur")]
TAGS += [(pos, "") for pos in ["VERB", "AUX", *UNNUMBERED]]
# Only English nouns have a number.
ENGLISH_TAGS = [*TAGS[:2], *((pos, "") for pos in [*data.NUMBERED[1:], *UNNUMBERED, "PART"])]
Tags = list[tuple[str, str]]
EMBEDDING, CODE, WINDOW, HIDDEN = 64, 40, 160, 64
GOLD_COPIES, PLURAL_COPIES, HOMOGRAPH_COPIES = 2, 4, 16
BATCH, EPOCHS, ENGLISH_EPOCHS = 3072, 10, 3.5
# A feature met less often than this gets no weights.
RAREST = 12


def initial_parameters(n_features: int, n_dimensions: int, n_tags: int) -> Parameters:
    found = {"embedding": torch.randn(n_features, EMBEDDING) * 0.02, "pad": torch.zeros(1, CODE)}
    if n_dimensions:
        found |= layer("small", n_dimensions, EMBEDDING) | layer("capital", n_dimensions, EMBEDDING)
    found |= layer("code", EMBEDDING, CODE) | layer("prior", CODE, n_tags)
    found |= layer("window", (2 * REACH + 1) * CODE, WINDOW) | layer("hidden", WINDOW, HIDDEN)
    return found | layer("output", HIDDEN, n_tags)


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


def train(job: Job, words: pl.DataFrame, epochs: float, tags: Tags) -> Weights:
    """The tagger that learns from these labelled words."""
    torch.manual_seed(0)
    random, known = np.random.default_rng(0), examples(words, job.lang, tags)
    has_vectors = job.lang.has_model(VECTORS)
    matrix = np.array(vector_table(job.lang).matrix) if has_vectors else np.zeros((1, 0), np.float32)
    parameters = initial_parameters(len(known.names) + 1, matrix.shape[1], len(tags))
    net = Trainable(parameters)
    penalties = torch.where(torch.tensor(known.allowed), 0.0, -1e4)

    def loss(batch: NDArray[np.intp]) -> Tensor:
        types, places = np.unique(known.types[batch], return_inverse=True)
        ids, rows = known.ids[types], known.rows[types]
        # Hide rare words, and now and then a vector, so that the network learns to do without them.
        ids[random.random(len(types)) < 12 / (12 + known.counts[types]), 0] = 0
        rows[random.random(len(types)) < 1 / (6 + known.counts[types])] = len(matrix) - 1
        codes = word_codes(net, ids, matrix, list(rows.T))
        priors = net.take(net.linear("prior", codes), places)
        barred = penalties[known.labels[batch]]
        top = priors.detach().topk(2).values.numpy()
        unsure = np.flatnonzero((top[:, 0] - top[:, 1] < SURE + 1) | (random.random(len(batch)) < 0.03))
        scores = context_scores(net, codes, places, known.sentence[batch], unsure) + priors[unsure]
        return (_cross_entropy(scores, barred[unsure]) + 0.5 * _cross_entropy(priors, barred)) / len(batch)

    steps = job.steps(int(epochs * len(words) / BATCH))
    fit(parameters, loss, batches(known.sentence, random), steps=steps, rate=5e-3, decay=0.05)
    return Weights(arrays(parameters), {"features": known.names, "tags": tags})


def _cross_entropy(scores: Tensor, barred: Tensor) -> Tensor:
    """Cross-entropy for labels that allow several tags."""
    return (scores.logsumexp(1) - (scores + barred).logsumexp(1)).sum()


def mixture(teacher: pl.DataFrame, gold: pl.DataFrame, labelled: list[str], lang: Language) -> pl.DataFrame:
    """All the examples. Treebanks come with della split too, as tokenized input has it."""
    random = np.random.default_rng(0)
    gold = harmonized(gold, lang)
    written, split = data.numbered(as_written(gold), lang), data.numbered(gold, lang)
    prose = data.joined([data.corrected(teacher, lang), *[written] * GOLD_COPIES, split])
    prose = data.joined([prose, *[data.noun_homographs(prose, lang)] * HOMOGRAPH_COPIES])
    prose = data.with_common_institutions(prose)
    terms = data.typed_phrases([], lang)
    plurals = data.homograph_plurals(terms, lang)
    fragments = data.fragments(prose, 0.25, random)
    short = data.joined([fragments, data.typed_phrases(labelled, lang), terms, *[plurals] * PLURAL_COPIES])
    return data.joined(
        [prose, short, data.headlines(prose, 0.04, random), data.headlines(short, 0.4, random)]
    )


def report(gold: pl.DataFrame, tags: pl.DataFrame) -> None:
    """Print the accuracy of UPOS, and the F1 of nouns next to a preposition: those that extraction needs."""
    beside = (gold["pos"].shift(1) == "ADP") | (gold["pos"].shift(-1) == "ADP")
    right, said = (beside & (table["pos"] == "NOUN") for table in (gold, tags))
    f1 = 2 * (right & said).sum() / (right.sum() + said.sum())
    print(f"UPOS {(gold['pos'] == tags['pos']).mean():.4f}, nouns by a preposition {f1:.4f}")


def _italian(job: Job) -> Weights:
    lang, gold, phrases = job.lang, gold_words(job), job.table("it-phrases")["phrase"].to_list()
    held = (pl.col("sentence") // 20 % 5 == 0) & job.hold_out
    taught = data.joined(taught_words(job, name) for name in at_hand(job, ITALIAN))
    model = train(job, mixture(taught, gold.filter(~held), phrases, lang), EPOCHS, TAGS)
    if job.hold_out:
        test = as_written(gold.filter(held))
        report(test, FastTagger(lang, model).tag(test.drop("pos")))
    return model


def _english(job: Job) -> Weights:
    """A fiftieth of the sentences is always held out, since nothing else tests these weights."""
    teacher, held = english.teacher_words(job), pl.col("sentence") // 100 % 50 == 0
    model = train(job, english.mixture(teacher.filter(~held), job.lang), ENGLISH_EPOCHS, ENGLISH_TAGS)
    test = teacher.filter(held)
    english.report(test, FastTagger(job.lang, model).tag(test.drop("pos")))
    return model


def make(job: Job) -> None:
    job.save({"it": _italian, "en": _english}[job.lang.code](job))
