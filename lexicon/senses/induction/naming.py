"""Names clusters of occurrences with synsets, which the paper leaves as future work (section 6).

A synset suits a cluster if the words of related synsets could replace the noun, and if its gloss is about
the collocates.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.models.arithmetic import Matrix, unit
from lexicon.resources.languages import language
from lexicon.resources.princeton import ENGLISH
from lexicon.resources.wordnet import Wordnet, synsets, wordnet
from lexicon.senses.induction.clustering import MODEL
from lexicon.senses.induction.substitutes import substitutes
from lexicon.senses.priors import sense_priors

# The prior of a sense that no synset has, and of a synset that only the word's English translations have.
_UNKNOWN, _BORROWED = 0.02, 0.004
# A rare sense is as much a cluster as a common one, so priors count for less than with one occurrence.
_DAMPING = 0.7
_COLLOCATES = 30
# How much the words of a synset's parents, children and sisters count beside its own.
_PARENT, _CHILD, _SISTER = 0.7, 0.5, 0.5


@dataclass(frozen=True)
class Use:
    """What is known of a cluster: the `centre` of its vectors, and its `collocates`, strongest first."""

    centre: Matrix
    collocates: list[str]


def candidates(nouns: Wordnet, lemma: str) -> pl.DataFrame:
    """The `synset` and `prior` of each sense that a noun may have, and whether it is `in_wordnet`."""
    own = sense_priors(nouns, pl.Series([lemma])).select("synset", "prior")
    borrowed = own
    if ENGLISH not in nouns.lang.wordnets:  # WordNet itself lacks none of its own words' synsets
        english = synsets()["lemmas"].gather(own.filter(pl.col("prior") > _UNKNOWN)["synset"]).explode()
        borrowed = _english().filter(pl.col("lemma").is_in(english.implode()))
    borrowed = borrowed.select("synset", prior=pl.lit(_BORROWED, pl.Float32))
    found = pl.concat([own, borrowed]).group_by("synset").max().sort("synset")
    listed = nouns.senses.filter(lemma=lemma)["synset"]
    return found.with_columns(in_wordnet=pl.col("synset").is_in(listed.implode()))


def suitability(nouns: Wordnet, lemma: str, senses: pl.DataFrame, uses: list[Use]) -> NDArray[np.float64]:
    """For each use and each of the `candidates`, the log odds of that synset against there being none."""
    fit = naming_features(nouns, lemma, senses["synset"], uses) @ nouns.lang.weights(MODEL).settings["naming"]
    return fit + _DAMPING * np.log(senses["prior"].to_numpy() / _UNKNOWN)


def naming_features(nouns: Wordnet, lemma: str, rows: pl.Series, uses: list[Use]) -> NDArray[np.float64]:
    """For each use and synset: its relatives' fit as substitutes, its topic's cosine, shared words, 1."""
    related = _related(rows)
    words = nouns.senses.select("lemma", related="synset").filter(pl.col("lemma") != lemma)
    relatives = _shared_out(related.join(words, on="related"))
    topic = pl.concat([relatives, _shared_out(_glossed(related).join(words, on="related"))])
    topic = topic.group_by("row", "lemma").max().sort("row", "lemma")
    found = np.zeros((len(uses), len(rows), 4))
    found[..., 3] = 1
    for place, use in enumerate(uses):
        shared = topic.join(_ranked(use), on="lemma", maintain_order="left")
        weights = (shared["weight"].sqrt() * shared["strength"]).to_numpy()
        found[place, :, 2] = np.log1p(np.bincount(shared["row"], weights, len(rows)))
    network, centres = substitutes(nouns.lang), np.stack([use.centre for use in uses])
    as_substitutes = _summed(relatives, network.of_words(relatives["lemma"]), len(rows))
    found[..., 0] = network.z_scores(centres, as_substitutes)
    # What the vectors of all nouns share says nothing of a topic.
    mean = network.vectors(network.nouns).mean(axis=0)

    def topical(lemmas: pl.Series) -> Matrix:
        found = network.vectors(lemmas)
        return found - mean * found.any(axis=1, keepdims=True)

    collocated = [ranked["strength"].to_numpy() @ topical(ranked["lemma"]) for ranked in map(_ranked, uses)]
    found[..., 1] = unit(np.stack(collocated)) @ _summed(topic, topical(topic["lemma"]), len(rows)).T
    return found


def _english() -> pl.DataFrame:
    return wordnet(language("en")).senses


def _ranked(use: Use) -> pl.DataFrame:
    lemmas = pl.Series("lemma", use.collocates[:_COLLOCATES], pl.String)
    return lemmas.to_frame().with_columns(strength=(pl.int_range(pl.len()) / 3 + 1).pow(-0.5))


def _related(rows: pl.Series) -> pl.DataFrame:
    """For each `row`, the `related` synsets. Those of one `kind` share their `weight`."""
    links = synsets().select(child="synset", parent="hypernyms").explode("parent")
    own = rows.cast(pl.Int32).to_frame("own").with_row_index("row")
    parents = own.join(links, left_on="own", right_on="child").drop_nulls()
    kinds = [
        (1.0, own.select("row", related="own")),
        (_PARENT, parents.select("row", related="parent")),
        (_CHILD, own.join(links, left_on="own", right_on="parent").select("row", related="child")),
        (_SISTER, parents.join(links, on="parent").select("row", related="child")),
    ]
    return pl.concat(
        found.with_columns(kind=kind, weight=weight) for kind, (weight, found) in enumerate(kinds)
    )


def _glossed(related: pl.DataFrame) -> pl.DataFrame:
    """The likeliest synset of each noun in the glosses of the synsets and of their parents, as `related`."""
    glossed = related.filter(pl.col("kind") < 2)
    texts = synsets()["gloss"].gather(glossed["related"]).str.to_lowercase().str.extract_all("[a-z]{3,}")
    words = glossed.with_columns(word=texts).explode("word").drop("related")
    singular = pl.col("word").str.strip_suffix("s")
    words = pl.concat([words, words.with_columns(word=singular)]).unique()
    senses = _english().filter(
        pl.col("lemma").is_in(words["word"].implode()), pl.col("lemma") == pl.col("written")
    )
    firsts = senses.unique("lemma", keep="first").select(word="lemma", related="synset")
    return words.join(firsts, on="word").select("row", "related", "kind", "weight")


def _shared_out(found: pl.DataFrame) -> pl.DataFrame:
    """A kind with many words counts for a little more than one with few."""
    weight = pl.col("weight") / pl.len().over("row", "kind").pow(0.75)
    found = found.with_columns(weight=weight)
    return found.group_by("row", "lemma").agg(pl.max("weight")).sort("row", "lemma")


def _summed(words: pl.DataFrame, embedded: Matrix, rows: int) -> Matrix:
    totals = np.zeros((rows, len(words)), np.float32)
    totals[words["row"].to_numpy(), np.arange(len(words))] = words["weight"].to_numpy()
    return unit(totals @ embedded)
