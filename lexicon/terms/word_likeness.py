"""How alike two words are, in one language or across two: by senses, vectors and spelling."""

from functools import cached_property

import numpy as np
import polars as pl

from lexicon.extraction.patterns import unaccented
from lexicon.models.arithmetic import Indices, Matrix, unit
from lexicon.resources.languages import Language
from lexicon.resources.wordnet import Wordnet
from lexicon.senses.disambiguation import disambiguator
from lexicon.senses.priors import usual_senses

RULES = "variants.toml"


def respelt(text: pl.Expr, section: str, lang: Language) -> pl.Expr:
    """A text in lower case and without accents, under the replacements of one section of `RULES`."""
    text = unaccented(text).str.to_lowercase()
    for pattern, replacement in lang.rules(RULES)[section].items():
        text = text.str.replace_all(pattern, replacement)
    return text


class ComparedWords:
    """Some words of one language, each once. The row -1 stands for no word, which is like no other."""

    def __init__(self, wordnet: Wordnet, lemmas: pl.Series) -> None:
        self.wordnet, self.lemmas = wordnet, lemmas.drop_nulls().unique().sort().rename("lemma")

    def rows(self, lemmas: pl.Series) -> Indices:
        """The row of each lemma."""
        places = pl.int_range(len(self.lemmas), eager=True)
        return lemmas.replace_strict(self.lemmas, places, default=-1, return_dtype=pl.Int64).to_numpy()

    @cached_property
    def senses(self) -> pl.DataFrame:
        """Each `word`'s row, with each `synset` that it may have and that sense's `prior`."""
        found = usual_senses(self.wordnet, self.lemmas)
        return found.select("synset", "prior", word=pl.col("noun").cast(pl.Int64))

    @cached_property
    def vectors(self) -> Matrix:
        """Each word's vector, of length 1 or 0, in the space of the glosses, which all languages share."""
        if (model := disambiguator(self.wordnet.lang)) is None:
            return np.zeros((len(self.lemmas) + 1, 1), np.float32)
        bags = model.topics.bags(self.lemmas, np.arange(len(self.lemmas)), len(self.lemmas) + 1)
        vectors = unit(bags[:, :-1].astype(np.float32))
        # The mean of a word's senses stands in for a vector that it lacks.
        senses = self.senses.filter(np.asarray(~vectors[self.senses["word"]].any(axis=1)))
        weighed = model.meanings(senses["synset"].to_numpy()) * senses["prior"].to_numpy()[:, None]
        np.add.at(vectors, senses["word"].to_numpy(), weighed)
        return unit(vectors)

    @cached_property
    def skeletons(self) -> pl.Series:
        """Each word in a spelling that its cognates in other languages share."""
        text = respelt(pl.col("lemma"), "cognates", self.wordnet.lang)
        return self.lemmas.to_frame().select(text).to_series().extend_constant("", 1)


def all_shared_senses(ours: ComparedWords, theirs: ComparedWords) -> pl.DataFrame:
    """Each `word` and `other` with a synset in common, and how far their senses are `shared`, from 0 to 1.

    That is the Bhattacharyya coefficient of their priors.
    """
    both = ours.senses.join(theirs.senses.rename({"word": "other"}), on="synset").sort("synset")
    return both.group_by("word", "other").agg(shared=(pl.col("prior") * pl.col("prior_right")).sqrt().sum())


def shared_senses(ours: ComparedWords, theirs: ComparedWords, words: Indices, others: Indices) -> pl.Series:
    """`all_shared_senses`, for each pair of rows."""
    pairs = pl.DataFrame({"word": words, "other": others})
    found = pairs.join(all_shared_senses(ours, theirs), on=pairs.columns, how="left", maintain_order="left")
    return found["shared"].fill_null(0)


def cosines(ours: ComparedWords, theirs: ComparedWords, words: Indices, others: Indices) -> Matrix:
    """The cosine of each pair's vectors."""
    if ours.vectors.shape[1] != theirs.vectors.shape[1]:  # one language has no model
        return np.zeros(len(words), np.float32)
    return np.einsum("ij,ij->i", ours.vectors[words], theirs.vectors[others])


def spelling_likeness(ours: ComparedWords, theirs: ComparedWords, words: Indices, others: Indices) -> Matrix:
    """The share of letters that each pair's skeletons have in common, in order."""
    from rapidfuzz.distance import Indel
    from rapidfuzz.process import cpdist

    texts = ours.skeletons[words].to_list(), theirs.skeletons[others].to_list()
    return np.where(words < 0, 0, cpdist(*texts, scorer=Indel.normalized_similarity)).astype(np.float32)
