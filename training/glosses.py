"""Puts WordNet's noun synsets, and the words of each language, in one space of meanings.

A synset is the encoder's vector of its gloss, blended with those of its neighbours in WordNet (Wang & Wang
2020). A word of another language reaches the space through its wordnet's English translations.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import wordfreq
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from lexicon.extraction.adjectives import TABLE as ADJECTIVES
from lexicon.models.arithmetic import Indices, Matrix, unit
from lexicon.relations.features import principal_axes
from lexicon.resources.languages import Language, language
from lexicon.resources.morphit import full_forms
from lexicon.resources.packages import nltk_corpus
from lexicon.resources.princeton import lines, synset_records
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import SIZE, synsets, wordnet
from lexicon.senses.priors import sense_shares, usual_senses
from lexicon.senses.topics import STEPS
from training.job import Job

ENGLISH = language("en")
AXES, FORMS = 112, {"en": 50_000, "it": 90_000}
# The weight of the glosses that WordNet points to from a synset, beside its own.
NEIGHBOURS = 0.6
# A word with this frequency has half of a rare word's weight (Arora et al. 2017).
HALF_WEIGHT = 3e-4
# What each part of speech says of a topic. A form is taken for the first of these that it can be.
OPEN_CLASSES = {"NOUN": 1.0, "ADJ": 0.8, "VERB": 0.5}
_FILES = {"n": "noun", "v": "verb", "a": "adj"}


def gloss_texts() -> pl.Expr:
    """Each synset's first words and its definition, as the encoder reads them."""
    return pl.col("lemmas").list.head(2).list.join(", ") + ": " + pl.col("gloss").str.replace(r';? ".*', "")


@dataclass(frozen=True)
class Words:
    """A language's common `forms`, the row of each among the `lemmas`, and those lemmas' weights."""

    forms: list[str]
    rows: Indices
    lemmas: pl.Series
    weights: Matrix

    @classmethod
    def of(cls, lang: Language, job: Job) -> "Words":
        dictionary, lemmas, counts = full_forms(lang), {}, defaultdict[str, float](float)
        forms = [*wordfreq.top_n_list(lang.code, FORMS[lang.code]), *sense_shares(lang)["lemma"]]
        classes: dict[str, float] = {}
        for form in job.few(sorted({form for form in forms if re.fullmatch(r"[^\W\d_]{3,}", form)})):
            readings = dictionary.readings(form)
            readings = readings if dictionary.knows(form) else {"NOUN": form}
            if pos := next((pos for pos in OPEN_CLASSES if pos in readings), None):
                lemma = lemmas[form] = readings[pos].split("|")[0].lower()
                counts[lemma] += wordfreq.word_frequency(form, lang.code)
                classes[lemma] = max(classes.get(lemma, 0), OPEN_CLASSES[pos])
        rows = {lemma: row for row, lemma in enumerate(sorted(counts))}
        lemmas = {lemma: lemma for lemma in rows} | lemmas
        weights = [classes[lemma] * HALF_WEIGHT / (HALF_WEIGHT + counts[lemma]) for lemma in rows]
        places = np.array([rows[lemma] for lemma in lemmas.values()], np.int32)
        return cls(list(lemmas), places, pl.Series(list(rows)), np.array(weights, np.float32))

    def table(self, meanings: Matrix) -> np.ndarray:
        """The lemmas' vectors, around their mean and with their weights, as `Topics` holds them."""
        known = meanings.any(axis=1)
        centred = unit(meanings - meanings[known].mean(axis=0))
        weighted = np.column_stack([centred, np.ones(len(centred))]) * (self.weights * known)[:, None]
        return np.rint(STEPS * weighted).astype(np.int8)


class GlossSpace:
    """`synsets` has a vector of length 1 for each noun synset."""

    def __init__(self, job: Job) -> None:
        self._job, rows = job, job.few(synsets()["synset"]).to_numpy()
        encoded = vectors(ENGLISH)(synsets()[rows].select(gloss_texts()).to_series())
        self._centre, self._axes = encoded.mean(axis=0), principal_axes(encoded, AXES)
        own = np.zeros((SIZE, AXES), np.float32)
        own[rows] = self._projected(encoded)
        self.synsets = unit(own + NEIGHBOURS * unit(_pointers() @ own))

    def words(self, lang: Language) -> tuple[Words, Matrix]:
        """The language's words, and a vector for each lemma."""
        if lang == ENGLISH:
            return self._english
        words = Words.of(lang, self._job)
        found = unit(self._of_senses(words.lemmas, lang) + self._translated(words.lemmas, lang))
        # The language's own vectors fill the gaps, and temper a wordnet's odd translations.
        own, known = vectors(lang)(words.lemmas), found.any(axis=1)
        guessed = Ridge().fit(own[known], found[known], words.weights[known]).predict(own)
        return words, unit(found + 0.6 * unit(guessed) * own.any(axis=1, keepdims=True))

    @cached_property
    def _english(self) -> tuple[Words, Matrix]:
        """A word is itself to the encoder, its senses, and the synsets whose glosses use it."""
        words = Words.of(ENGLISH, self._job)
        encoded = vectors(ENGLISH)(words.lemmas)
        own = unit((encoded - encoded.mean(axis=0)) @ self._axes)
        used = synsets().select("synset", form=pl.col("gloss").str.to_lowercase().str.extract_all(r"\w+"))
        used = used.explode("form").join(pl.DataFrame({"form": words.forms, "row": words.rows}), on="form")
        users = _summed(used["row"], used["synset"], 1, self.synsets, len(own))
        users /= np.linalg.norm(users, axis=1, keepdims=True) + 1
        return words, unit(own + 0.6 * self._of_senses(words.lemmas, ENGLISH) + users)

    def _projected(self, encoded: Matrix) -> Matrix:
        return unit((encoded - self._centre) @ self._axes)

    def _of_senses(self, lemmas: pl.Series, lang: Language) -> Matrix:
        """A noun's senses by their priors. A relational adjective has its noun's."""
        nouns = lang.table(ADJECTIVES).drop_nulls("noun")
        senses = usual_senses(wordnet(lang), lemmas.replace(nouns["adjective"], nouns["noun"]))
        return _summed(senses["noun"], senses["synset"], senses["prior"], self.synsets, len(lemmas))

    def _translated(self, lemmas: pl.Series, lang: Language) -> Matrix:
        """The English words that share a synset of any part of speech with each lemma."""
        english, meanings = self._english
        first_words = {
            f"{record.offset}-{pos}": record.words[0].partition("(")[0].lower()
            for pos, name in _FILES.items()
            for record in synset_records(name)
        }
        files = (nltk_corpus(path.rpartition("/")[0]) / path.rpartition("/")[2] for path in _tab_files(lang))
        rows = (line.split("\t") for file in files for line in file.read_text("utf-8-sig").splitlines())
        pairs = [(row[2].lower(), first_words.get(row[0])) for row in rows if row[1:2] and "lemma" in row[1]]
        found = pl.DataFrame(pairs, {"lemma": pl.String, "english": pl.String}, orient="row")
        found = found.join(lemmas.to_frame("lemma").with_row_index("row"), on="lemma")
        found = found.join(english.lemmas.to_frame("english").with_row_index("column"), on="english")
        return unit(_summed(found["row"], found["column"], 1, meanings, len(lemmas)))


def _tab_files(lang: Language) -> list[str]:
    return list(lang.rules("language.toml")["wordnets"].values())


def _summed(
    rows: pl.Series, columns: pl.Series, weights: pl.Series | float, table: Matrix, size: int
) -> Matrix:
    """For each of `size` rows, the weighted sum of its columns' vectors in the table."""
    factors = np.broadcast_to(np.asarray(weights, np.float32), len(rows))
    return csr_array((factors, (rows.to_numpy(), columns.to_numpy())), (size, len(table))) @ table


def _pointers() -> csr_array:
    """For each noun synset, those that it points to: above, below, part, whole and domain.

    The pointers of one kind share a weight, so that a hundred hyponyms do not drown the hypernym.
    """
    records = [line.partition(" | ")[0] for line in lines("data.noun")]
    rows = {record[:8]: row for row, record in enumerate(records)}
    found = pl.DataFrame(
        [
            (row, kind[0], rows[offset])
            for row, record in enumerate(records)
            for kind, offset in re.findall(r"([@~#%;-]\w?) (\d{8}) n ", record)
        ],
        ["row", "kind", "column"],
        orient="row",
    ).with_columns(weight=(1 / pl.len().over("row", "kind").sqrt()).cast(pl.Float32))
    return csr_array((found["weight"], (found["row"], found["column"])), (SIZE, SIZE))
