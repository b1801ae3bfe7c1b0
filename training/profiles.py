"""Remakes the English nouns' profiles: python -m training.profiles MODEL

MODEL is the folder of spaCy's en_core_web_lg 3.8. A profile joins the noun's vector there to the encoder's
vector of its likeliest glosses. Users then need neither that model nor the time that the glosses take.
The relation and paraphrase models read the profiles, so remake those afterwards.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from lexicon.resources.profiles import PROFILES, STEPS
from spacy.vocab import Vocab

from lexicon.extraction.labelled import labelled_nominals
from lexicon.models.arithmetic import Matrix
from lexicon.relations.features import principal_axes
from lexicon.resources.languages import Language, language
from lexicon.resources.ngrams import ngram_counts
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.priors import sense_priors

NOUNS, AXES = 16_000, 160
GLOSS_WEIGHT, LEAST_PRIOR = 0.7, 0.15


def common_nouns(lang: Language) -> pl.Series:
    """The wordnet's commonest single nouns, and those of the labelled table."""
    written = wordnet(lang).senses["written"]
    nouns = written.filter(written.str.contains(r"^[a-z]{2,}$")).unique().sort()
    common = nouns.gather(np.argsort(-ngram_counts(nouns, lang), kind="stable")[:NOUNS])
    table = labelled_nominals(lang)
    return pl.concat([common, table["n1"], table["n2"]]).str.to_lowercase().unique().sort()


def of_glosses(nouns: pl.Series, lang: Language) -> Matrix:
    """The vectors of each noun's glosses, weighted by its senses' priors."""
    senses = sense_priors(wordnet(lang), nouns)
    senses = senses.filter((pl.col("prior") > LEAST_PRIOR) | pl.col("noun").is_first_distinct())
    text = pl.col("lemmas").list.head(2).list.join(", ") + ": " + pl.col("gloss").str.replace(r';? ".*', "")
    embedded = vectors(lang)(synsets()[senses["synset"]].select(text).to_series())
    found = np.zeros((len(nouns), embedded.shape[1]), np.float32)
    np.add.at(found, senses["noun"].to_numpy(), embedded * senses["prior"].to_numpy()[:, None])
    return found


def centred(rows: Matrix) -> Matrix:
    """Rows of length 1 around their mean. A row of zeros stays one."""

    def unit(matrix: Matrix) -> Matrix:
        return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-9)

    return unit((unit(rows) - unit(rows).mean(axis=0)) * rows.any(axis=1, keepdims=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, metavar="MODEL")
    lang, vocab = language("en"), Vocab().from_disk(parser.parse_args().model / "vocab")
    nouns = common_nouns(lang)
    of_words = np.stack([vocab.get_vector(noun) for noun in nouns])
    both = np.hstack([centred(of_words), GLOSS_WEIGHT * centred(of_glosses(nouns, lang))])
    matrix = np.rint(STEPS * both @ principal_axes(both, AXES)).clip(-127, 127).astype(np.int8)
    names = np.frombuffer("\n".join(nouns).encode(), np.uint8)
    np.savez_compressed(lang.file(PROFILES), nouns=names, matrix=matrix)
    print(f"profiled {len(nouns):,} nouns")


if __name__ == "__main__":
    main()
