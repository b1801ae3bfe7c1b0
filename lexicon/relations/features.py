"""What the classifier sees of a nominal. Nothing here knows one language from another.

A noun is its word vector, its supersenses and kinds, and its many sparse traits (hypernyms, endings)
squeezed into a few dimensions. The link between the nouns is a set of cues: preposition, determiner, number,
and the words on either side.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.resources.wordnet import synsets, wordnet
from lexicon.senses.arithmetic import Matrix, product
from lexicon.senses.priors import described_nouns, sense_priors, supersense_priors
from lexicon.text.distinct import factorize

_TRAITS, _SQUEEZED = 1500, 128
_CUES, _CUE_ROWS = 250, 5
_ENDINGS = (2, 3, 4, 5)
_NOUNS_AT_ONCE = 3072
_COLUMNS = ("n1", "n2", "prep", "determiner", "number1", "number2", "left", "right")


@dataclass(frozen=True)
class Encoded:
    """Each distinct noun's features, and for each nominal the rows of its nouns and the numbers of its cues.

    Cue 0 stands for none.
    """

    nouns: Matrix
    first: NDArray[np.intp]
    second: NDArray[np.intp]
    cues: NDArray[np.intp]


@dataclass(frozen=True)
class Features:
    """The vocabularies and the projection that were fitted to a table."""

    lang: Language
    kinds: list[str]
    traits: list[str]
    cues: list[str]
    projection: Matrix
    centre: Matrix

    @classmethod
    def fit(cls, nominals: pl.DataFrame, lang: Language) -> "Features":
        from sklearn.utils.extmath import randomized_svd

        nominals = _complete(nominals)
        lemmas = pl.concat([nominals["n1"], nominals["n2"]]).unique().sort()
        traits = _traits(lemmas, sense_priors(wordnet(lang), lemmas))
        names = _commonest(traits["trait"], _TRAITS, least=1)
        counts = _spread(traits, "trait", names, len(lemmas))
        _, strengths, axes = randomized_svd(counts - counts.mean(axis=0), _SQUEEZED, random_state=0)
        # Halfway to whitening: the top of the hierarchy would drown the rest.
        projection = axes.T / np.sqrt(strengths + strengths[0] / 100 + 1e-6)
        projection /= max((counts @ projection).std(axis=0).mean(), 1e-3)
        kinds = _commonest(described_nouns(lang)["kinds"].explode(), _TRAITS, least=1)
        cues = _commonest(pl.concat(_cues(nominals).get_columns()), _CUES, least=_CUE_ROWS)
        uncentred = cls(lang, kinds, names, cues, projection.astype(np.float32), np.zeros(1, np.float32))
        return cls(lang, kinds, names, cues, uncentred.projection, uncentred._nouns(lemmas).mean(axis=0))

    def encode(self, nominals: pl.DataFrame) -> Encoded:
        nominals = _complete(nominals)
        lemmas, places = factorize(pl.concat([nominals["n1"], nominals["n2"]]).to_frame())
        nouns = [self._nouns(part.to_series()) for part in lemmas.iter_slices(_NOUNS_AT_ONCE)]
        numbers = _cues(nominals).select(
            pl.all().cast(pl.Enum(self.cues), strict=False).to_physical().cast(pl.Int32) + 1
        )
        return Encoded(
            np.concatenate(nouns) if nouns else np.zeros((0, len(self.centre)), np.float32),
            places[: len(nominals)],
            places[len(nominals) :],
            numbers.fill_null(0).to_numpy().astype(np.intp),
        )

    def _nouns(self, lemmas: pl.Series) -> Matrix:
        senses = sense_priors(wordnet(self.lang), lemmas)
        embedded = vectors(self.lang)(lemmas)
        parts = [
            embedded * np.float32(embedded.shape[1] ** 0.5),
            product(_spread(_traits(lemmas, senses), "trait", self.traits, len(lemmas)), self.projection),
            4 * np.sqrt(supersense_priors(senses, len(lemmas))),
            4 * _spread(_kinds(lemmas, self.lang), "kinds", self.kinds, len(lemmas)),
        ]
        return np.hstack(parts) - self.centre


def _complete(nominals: pl.DataFrame) -> pl.DataFrame:
    """The columns that are read, as text. A compound has no preposition, and a term no context."""
    absent = [pl.lit(None).alias(name) for name in _COLUMNS if name not in nominals.columns]
    return nominals.with_columns(absent).select(pl.col(_COLUMNS).cast(pl.String).fill_null(""))


def _traits(lemmas: pl.Series, senses: pl.DataFrame) -> pl.DataFrame:
    """Each `noun`'s hypernyms, weighted by the senses that have them, and its endings."""
    above = senses.select("noun", "prior", trait=synsets()["ancestors"].gather(senses["synset"])).explode(
        "trait"
    )
    above = above.select("noun", synsets()["id"].gather(above["trait"]).alias("trait"), weight="prior")
    nouns = lemmas.to_frame("lemma").with_row_index("noun")
    endings = [
        nouns.filter(pl.col("lemma").str.len_chars() > size).select(
            "noun", trait="-" + pl.col("lemma").str.tail(size), weight=pl.lit(0.3, pl.Float32)
        )
        for size in _ENDINGS
    ]
    return pl.concat([above, *endings])


def _kinds(lemmas: pl.Series, lang: Language) -> pl.DataFrame:
    kinds = lemmas.to_frame("lemma").with_row_index("noun").join(described_nouns(lang), on="lemma")
    kinds = kinds.with_columns(rank=pl.int_ranges(pl.col("kinds").list.len())).explode("kinds", "rank")
    return kinds.select("noun", "kinds", weight=1 / (1 + pl.col("rank")) ** 2)


def _spread(table: pl.DataFrame, column: str, names: list[str], nouns: int) -> Matrix:
    """The square root of each noun's `weight` for each of `names`."""
    known = table.with_columns(pl.col(column).cast(pl.Enum(names), strict=False).to_physical()).drop_nulls()
    matrix = np.zeros((nouns, len(names)), np.float32)
    cells = known["noun"].to_numpy().astype(np.intp) * len(names) + known[column].to_numpy()
    np.add.at(matrix.reshape(-1), cells, known["weight"].cast(pl.Float32).to_numpy())
    return np.sqrt(matrix, out=matrix)


def _cues(nominals: pl.DataFrame) -> pl.DataFrame:
    """One column for each kind of cue. Those that read the context come last."""
    before = pl.col("left").str.tail(24).str.extract(r"(\p{L}+|\S)['’]?\s*$")
    after = pl.col("right").str.extract(r"^\s*(\p{L}+|\S)")
    cues = {
        "prep": pl.col("prep"),
        "determiner": pl.col("determiner"),
        "number1": pl.col("number1"),
        "link": pl.concat_str("prep", "determiner", separator=" "),
        "reference": pl.concat_str("determiner", "number2", separator=" "),
        "before": before.str.to_lowercase().str.replace(r"\d", "0"),
        "after": after.str.to_lowercase().str.replace(r"\d", "0"),
    }
    return nominals.select((f"{name}=" + cue).alias(name) for name, cue in cues.items())


def _commonest(values: pl.Series, most: int, *, least: int) -> list[str]:
    counts = values.drop_nulls().rename("value").value_counts().filter(pl.col("count") >= least)
    return counts.sort("count", "value", descending=[True, False])["value"].head(most).to_list()
