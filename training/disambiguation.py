"""Makes each language's model of which sense suits a context.

The languages share their synsets, so one network learns from SemCor and from both tables of nominals.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import torch
from sklearn.linear_model import LogisticRegression

from lexicon.models.arithmetic import Indices, Matrix
from lexicon.models.weights import Weights
from lexicon.resources.languages import Language, language
from lexicon.resources.wordnet import wordnet
from lexicon.senses.disambiguation import Disambiguator, option_facts, sense_scores
from lexicon.senses.priors import described_nouns, sense_shares, usual_senses
from lexicon.senses.topics import STEPS, Topics
from training.glosses import AXES, ENGLISH, GlossSpace
from training.job import Job
from training.linear import as_weights, vectorized
from training.network import Trainable, arrays, fit, scaled
from training.sense_examples import SEMCOR, Examples, labelled_examples, semcor_examples

LANGUAGES = [ENGLISH, language("it")]
# A first network does not see these. It shows how sure the last one may be in a field that is new to it.
HELD_OUT = {"waste", "statistics-it", "pud", "clinic-it", "mechanics-en", "economics-en", "astronomy-en"}
HELD_OUT |= {"clinic-en", f"{SEMCOR}-tenth"}
EPOCHS, BATCH = 4, 256
# SemCor is old prose, and its counts are in the priors.
SEMCOR_WEIGHT = 0.4
# How fast each weight learns, and what the fit of each part of the context counts for at first.
SCALES, FIRST_FIT = {"query": 2.0, "facts": 2.0, "shifts": 1.0}, (2.5, 6, 8)
# What a synset's shift from its gloss costs, by its squared length.
SHIFT_COST = 1e-3


@dataclass(frozen=True)
class Batches:
    """The examples that leave a choice and have a right answer, joined."""

    contexts: Matrix
    weights: Matrix
    starts: Indices
    sizes: Indices
    synsets: Indices
    facts: Matrix
    right: np.ndarray

    @classmethod
    def of(cls, examples: list[Examples], meanings: Matrix) -> "Batches":
        padded, parts = np.pad(meanings, ((0, 1), (0, 0))), []
        for each in examples:
            options, sizes = each.options, np.bincount(each.options.owner)
            useful = (sizes > 1) & (options.totals(each.right.astype(np.float32)) > 0)
            facts = option_facts(each.uses, options, padded[options.synset], padded[each.uses.wholes])
            weights = np.full(len(sizes), SEMCOR_WEIGHT if SEMCOR in each.source else 1, np.float32)
            of_uses = (part[useful] for part in (each.uses.contexts, weights, sizes))
            of_options = (part[useful[options.owner]] for part in (options.synset, facts, each.right))
            parts.append((*of_uses, *of_options))
        contexts, weights, sizes, *rest = map(np.concatenate, zip(*parts, strict=True))
        return cls(contexts, weights, sizes.cumsum() - sizes, sizes, *rest)


def learned(job: Job, examples: list[Examples], meanings: Matrix) -> tuple[dict[str, Matrix], Matrix]:
    """The network's weights, and the synsets' vectors as the examples shift them."""
    torch.manual_seed(0)
    data, random = Batches.of(examples, meanings), np.random.default_rng(0)
    seen, places = np.unique(data.synsets, return_inverse=True)
    parameters = {
        "query": torch.cat([weight * torch.eye(AXES) for weight in FIRST_FIT]) / SCALES["query"],
        "facts": torch.tensor([[1.0], [1.0], [1.0]]) / SCALES["facts"],
        "shifts": torch.zeros(len(seen), AXES),
    }

    def loss(rows: Indices) -> torch.Tensor:
        net, present = Trainable(scaled(parameters, SCALES)), np.arange(data.sizes[rows].max())
        owners, columns = np.nonzero(present < data.sizes[rows, None])
        options = data.starts[rows][owners] + columns
        shifts = net.take(net.weights["shifts"], places[options])
        vectors = torch.as_tensor(meanings[data.synsets[options]]) + shifts
        scores = sense_scores(net, data.contexts[rows], owners, vectors, data.facts[options])
        every, right = (torch.full((len(rows), len(present)), -1e4) for _ in range(2))
        every[owners, columns] = scores
        right[owners, columns] = scores.masked_fill(torch.as_tensor(~data.right[options]), -1e4)
        errors = (every.logsumexp(1) - right.logsumexp(1)) * torch.as_tensor(data.weights[rows])
        return errors.mean() + SHIFT_COST * net.weights["shifts"].square().sum() / 100

    order = np.concatenate([random.permutation(len(data.sizes)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH + 1)
    fit(parameters, loss, batches, steps=job.steps(len(batches)), rate=4e-3, decay=0, quiet=True)
    weights, shifted = arrays(scaled(parameters, SCALES)), meanings.copy()
    shifted[seen] += weights.pop("shifts")
    return weights, shifted


def needed_synsets(lang: Language) -> Indices:
    """The senses of the language's nouns, and its compounds. Names are left out."""
    written = wordnet(lang).senses.filter(pl.col("written") == pl.col("lemma"))
    lemmas = pl.concat([written["lemma"], described_nouns(lang)["lemma"], sense_shares(lang)["lemma"]])
    senses = usual_senses(wordnet(lang), lemmas.unique().sort())
    return senses["synset"].unique().sort().to_numpy()


def calibration(model: Disambiguator, examples: list[Examples]) -> dict:
    """The settings that turn the evidence into a confidence. Prints the accuracy on each source."""
    tables, answers = [], []
    for each in examples:
        best, evidence = model.evidence(each.uses, each.options)
        usual = each.right[each.options.best(each.options.prior)].mean()
        print(f"{each.source}: {each.right[best].mean():.3f} of {len(best):,}; by the priors {usual:.3f}")
        if SEMCOR not in each.source:  # it accepts one sense only
            tables.append(evidence)
            answers.append(each.right[best])
    inputs, names = vectorized(pl.concat(tables).cast(pl.Float64))
    return as_weights(
        LogisticRegression(max_iter=1000).fit(inputs, np.concatenate(answers)), names, least=0
    ).settings


def make(job: Job) -> None:
    space, examples, shipped = GlossSpace(job), [], {}
    for lang in LANGUAGES:
        words, meanings = space.words(lang)
        table = words.table(meanings)
        own = {"rows": words.rows, "words": table, "synsets": needed_synsets(lang)}
        shipped[lang], topics = Weights(own, {"forms": words.forms}), Topics(words.forms, words.rows, table)
        examples += [
            *labelled_examples(job, lang, topics),
            *(semcor_examples(job, topics) if lang == ENGLISH else ()),
        ]

    def weights(lang: Language, network: dict[str, Matrix], meanings: Matrix) -> Weights:
        whole = np.rint(STEPS * meanings[shipped[lang].arrays["synsets"]]).clip(-127, 127).astype(np.int8)
        return replace(shipped[lang], arrays=shipped[lang].arrays | network | {"meanings": whole})

    first = learned(job, [each for each in examples if each.source not in HELD_OUT], space.synsets)
    last = learned(job, examples, space.synsets)
    for lang in LANGUAGES:
        unseen = [each for each in examples if each.source in HELD_OUT and each.lang == lang]
        settings = calibration(Disambiguator(weights(lang, *first), lang), unseen)
        job.save(replace(weights(lang, *last), settings=shipped[lang].settings | settings), lang)
