"""What the classifier sees of a nominal. Nothing here knows one language from another.

A noun is its encoding (`senses.nouns`), with its vector and sparse traits reduced to their principal axes,
and how its form's vector departs from its lemma's: *beni* is not just more than one *bene*.
The link between the nouns is a set of cues: preposition, determiner, number, and the words on either side.
Each noun's context is a vector from the encoder of `senses.network`.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexicon.extraction.word_classes import RULES
from lexicon.models.arithmetic import Matrix, product
from lexicon.models.network import Network
from lexicon.models.vocabulary import indices
from lexicon.relations.network import Pairs
from lexicon.resources.languages import Language
from lexicon.resources.vectors import vectors
from lexicon.senses.network import ENCODER, Contexts, sense_model
from lexicon.senses.nouns import Nouns
from lexicon.senses.priors import described_nouns
from lexicon.text.distinct import factorize

_TRAITS, _CUES, _CUE_ROWS = 1500, 200, 3
_VECTOR_AXES, _TRAIT_AXES, _FORM_AXES, _CONTEXT_AXES = 192, 128, 48, 32
# The axes have unit variance. These put the other features on their scale.
_EMPHASIS, _CONTEXT_WEIGHT = 6, 0.5
_NOUNS_FITTED, _NOUNS_AT_ONCE = 20_000, 4096
_CONTEXT_CHARACTERS = 100
_COLUMNS = ("form", "n1", "n2", "prep", "determiner", "number1", "number2", "left", "right")


@dataclass(frozen=True)
class Features:
    """The vocabularies and axes that were fitted to a table.

    `encoder` is a copy of the language's context encoder, so that a model outlives a change to that.
    It has no weights in a language without one.
    """

    lang: Language
    kinds: list[str]
    traits: list[str]
    cues: list[str]
    vector_axes: Matrix
    trait_axes: Matrix
    centre: Matrix
    encoder: Network

    @classmethod
    def fit(cls, nominals: pl.DataFrame, lang: Language) -> "Features":
        """The features that suit these nominals. No label is read."""
        nominals = _complete(nominals)
        lemmas = pl.concat([nominals["n1"], nominals["n2"]]).unique().sort()
        lemmas = lemmas.gather_every(len(lemmas) // _NOUNS_FITTED + 1)
        traits = Nouns(lemmas, lang).traits()
        names = _commonest(traits["trait"], _TRAITS)
        uncentred = cls(
            lang,
            kinds=_commonest(described_nouns(lang)["kinds"].explode(), _TRAITS),
            traits=names,
            cues=_commonest(pl.concat(_cues(nominals).get_columns()), _CUES, least=_CUE_ROWS),
            vector_axes=principal_axes(vectors(lang)(lemmas), _VECTOR_AXES),
            trait_axes=principal_axes(_dense(traits, names, len(lemmas)), _TRAIT_AXES),
            centre=np.zeros(1, np.float32),
            encoder=_encoder(nominals, lang),
        )
        nouns = uncentred._nouns(pl.DataFrame({"lemma": lemmas, "word": lemmas}))
        return replace(uncentred, centre=nouns.mean(axis=0))

    def encode(self, nominals: pl.DataFrame) -> Pairs:
        """The network's inputs for the nominals. Only `n1` and `n2` must be among their columns."""
        nominals, size = _complete(nominals), len(nominals)
        words, places = _words(nominals)
        links, link = factorize(pl.DataFrame({cue.name: indices(cue, self.cues) for cue in _cues(nominals)}))
        context = np.zeros((size, 0), np.float32)
        if self.encoder.weights:
            context = np.hstack(np.split(_contexts(nominals, self.lang).encode(self.encoder, self.lang), 2))
        return Pairs(self._nouns(words), places[:size], places[size:], links.to_numpy(), link, context)

    def unlisted(self, nominals: pl.DataFrame) -> Matrix:
        """The `nouns` of `encode`, as they would be if `nouns.tsv` lacked them all."""
        return self._nouns(_words(_complete(nominals))[0], listed=False)

    def _nouns(self, words: pl.DataFrame, *, listed: bool = True) -> Matrix:
        lemmas, places = factorize(words.select("lemma"))
        starts = range(0, max(len(lemmas), 1), _NOUNS_AT_ONCE)
        described = [
            self._reduced(Nouns(lemmas["lemma"].slice(at, _NOUNS_AT_ONCE), self.lang, listed))
            for at in starts
        ]
        inflected = (words["word"] != words["lemma"]).arg_true().to_numpy()
        embedded, written = (vectors(self.lang)(column) for column in words[inflected])
        axes = self.vector_axes[:, :_FORM_AXES] * np.float32(0.5)
        departure = np.zeros((len(words), axes.shape[1]), np.float32)
        departure[inflected] = product((written - embedded) * written.any(axis=1, keepdims=True), axes)
        vector, rest = np.hsplit(np.concatenate(described)[places], [self.vector_axes.shape[1]])
        return np.hstack([vector, departure, rest]) - self.centre

    def _reduced(self, nouns: Nouns) -> Matrix:
        parts = [
            product(nouns.vectors(), self.vector_axes),
            product(_dense(nouns.traits(), self.traits, len(nouns.lemmas)), self.trait_axes),
            _EMPHASIS * np.sqrt(nouns.supersenses()),
            _EMPHASIS * _dense(nouns.kinds(), self.kinds, len(nouns.lemmas)),
            nouns.profiles(),
        ]
        return np.hstack(parts)


def _words(nominals: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.intp]]:
    """Each distinct `lemma` and `word` as written, and the place of every N1 and then of every N2."""
    return factorize(
        pl.concat(
            nominals.select(lemma=noun, word=pl.col("form").str.extract(word).fill_null(pl.col(noun)))
            for noun, word in (("n1", r"^([^ ]+)"), ("n2", r"([^ ']+)$"))
        )
    )


def principal_axes(rows: Matrix, most: int) -> Matrix:
    """The principal axes of the rows, most of the way to whitened: the first few would drown the rest."""
    centred = (rows - rows.mean(axis=0)).astype(np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(rows))
    variances, axes = variances[::-1][:most].clip(0), axes[:, ::-1][:, :most]
    if not variances.any():
        return np.zeros_like(axes, np.float32)
    stretch = (variances + variances.mean() / 20) ** -0.33
    return (axes * stretch / np.sqrt(np.mean(variances * stretch**2))).astype(np.float32)


def _encoder(nominals: pl.DataFrame, lang: Language) -> Network:
    """The language's context encoder, with its output turned onto its principal axes."""
    if (model := sense_model(lang)) is None:
        return Network({})
    weights = {name: array for name, array in model.net.weights.items() if name.startswith(ENCODER)}
    found = _contexts(nominals.gather_every(len(nominals) // _NOUNS_FITTED + 1), lang).encode(model.net, lang)
    axes = _CONTEXT_WEIGHT * principal_axes(found, _CONTEXT_AXES)
    bias = (weights["encoder.output_bias"] - found.mean(axis=0)) @ axes
    return Network(
        weights | {"encoder.output": weights["encoder.output"] @ axes, "encoder.output_bias": bias}
    )


def _contexts(nominals: pl.DataFrame, lang: Language) -> Contexts:
    """The context of every N1, and then of every N2. It skips articles."""
    sides = {
        "left": pl.col("left").str.tail(_CONTEXT_CHARACTERS),
        "right": pl.col("right").str.head(_CONTEXT_CHARACTERS),
    }
    rows = nominals.with_columns(
        side.str.to_lowercase().str.extract_all(r"\w+|[.,;:]") for side in sides.values()
    )
    rows = rows.with_row_index("sentence")
    articles = lang.rules(RULES).get("articles", "").replace("'", "").split()
    parts = []
    for slot, name in enumerate(("left", "n1", "prep", "n2", "right")):
        part = rows.select("sentence", word=name, slot=pl.lit(slot, pl.Int8))
        if name in sides:
            part = part.explode("word").filter(~pl.col("word").is_in(articles))
        parts.append(part.filter(pl.col("word") != "") if name == "prep" else part)
    words = pl.concat(parts).sort("sentence", maintain_order=True)
    nouns = np.concatenate([np.flatnonzero(words["slot"] == slot) for slot in (1, 3)])
    return Contexts.of(words["word"], words["sentence"].to_numpy(), nouns)


def _complete(nominals: pl.DataFrame) -> pl.DataFrame:
    """The columns that are read, as text. A compound has no preposition, and a term no context."""
    absent = [pl.lit(None).alias(name) for name in _COLUMNS if name not in nominals.columns]
    texts = nominals.with_columns(absent).select(pl.col(_COLUMNS).cast(pl.String).fill_null(""))
    return texts.with_columns(pl.col("left", "right").str.normalize("NFC"))


def _dense(traits: pl.DataFrame, names: list[str], nouns: int) -> Matrix:
    """The square root of each noun's total `weight` for each `trait` among `names`."""
    known = traits.with_columns(trait=indices(traits["trait"], names)).filter(pl.col("trait") >= 0)
    matrix = np.zeros((nouns, len(names)), np.float32)
    cells = known["noun"].to_numpy().astype(np.intp) * len(names) + known["trait"].to_numpy()
    np.add.at(matrix.reshape(-1), cells, known["weight"].cast(pl.Float32).to_numpy())
    return np.sqrt(matrix, out=matrix)


def _cues(nominals: pl.DataFrame) -> pl.DataFrame:
    """One column for each kind of cue."""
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


def _commonest(values: pl.Series, most: int, *, least: int = 1) -> list[str]:
    counts = values.drop_nulls().rename("value").value_counts().filter(pl.col("count") >= least)
    return counts.sort("count", "value", descending=[True, False])["value"].head(most).to_list()
