"""Makes the English nouns' profiles.

A profile joins the noun's vector in spaCy's en_core_web_lg to the encoder's vector of its likeliest glosses.
Users then need neither that model nor the time that the glosses take.

A user's English model reads these profiles too, and needs a migration if they change. So they do not follow
the labelled table as it grows.
"""

import numpy as np
import polars as pl
from spacy.vocab import Vocab

from lexicon.models.arithmetic import Matrix, unit
from lexicon.models.weights import Weights
from lexicon.relations.features import principal_axes
from lexicon.resources.languages import Language
from lexicon.resources.packages import spacy_model
from lexicon.resources.vectors import vectors
from lexicon.resources.word_frequencies import zipf_frequencies
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.nouns import PROFILE_STEPS
from lexicon.senses.priors import sense_priors
from training.glosses import gloss_texts
from training.job import Job

NOUNS, AXES = 24_000, 160
GLOSS_WEIGHT, LEAST_PRIOR = 0.7, 0.15


def common_nouns(lang: Language) -> pl.Series:
    """The wordnet's commonest single nouns."""
    written = wordnet(lang).senses["written"]
    nouns = written.filter(written.str.contains(r"^[a-z]{2,}$")).unique().sort()
    return nouns.gather(np.argsort(-zipf_frequencies(nouns, lang.code), kind="stable")[:NOUNS])


def of_glosses(nouns: pl.Series, lang: Language) -> Matrix:
    """The vectors of each noun's glosses, weighted by its senses' priors."""
    senses = sense_priors(wordnet(lang), nouns)
    senses = senses.filter((pl.col("prior") > LEAST_PRIOR) | pl.col("noun").is_first_distinct())
    embedded = vectors(lang)(synsets()[senses["synset"]].select(gloss_texts()).to_series())
    found = np.zeros((len(nouns), embedded.shape[1]), np.float32)
    np.add.at(found, senses["noun"].to_numpy(), embedded * senses["prior"].to_numpy()[:, None])
    return found


def centred(rows: Matrix) -> Matrix:
    """Rows of length 1 around their mean. A row of zeros stays one."""
    return unit((unit(rows) - unit(rows).mean(axis=0)) * rows.any(axis=1, keepdims=True))


def make(job: Job) -> None:
    # A trial spares the large download: the small model has the same interface, and no vectors.
    vocab = Vocab().from_disk(spacy_model("en_core_web_sm" if job.trial else "en_core_web_lg") / "vocab")
    lang, rarer = job.lang, job.table("en-profiled")["noun"]
    nouns = job.few(pl.concat([common_nouns(lang), rarer]).unique().sort())
    of_words = np.stack([vocab.get_vector(noun) for noun in nouns])
    both = np.hstack([centred(of_words), GLOSS_WEIGHT * centred(of_glosses(nouns, lang))])
    matrix = np.rint(PROFILE_STEPS * both @ principal_axes(both, AXES)).clip(-127, 127).astype(np.int8)
    job.save(Weights({"matrix": matrix}, {"nouns": nouns.to_list()}))
    print(f"profiled {len(nouns):,} nouns")
